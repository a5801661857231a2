// A profile in the full view, with what every report needs to know about it.
#pragma once

#include "Analysis/Report/Figures.h"
#include "Analysis/Report/Presets.h"
#include "Model/Names/DisplayName.h"
#include "Model/Stage.h"
#include "Support/Diagnostics.h"
#include "Support/Error.h"

namespace memprof::detail {

struct ReportOptions {
  Metric Measure = Metric::Bytes;
  Thresholds Limits;
  // Regular expressions, tried on each frame's names and file.
  std::vector<std::string> Focus;  ///< Keep only the contexts that match.
  std::vector<std::string> Ignore; ///< Drop the contexts that match.
  std::vector<std::string> Skip;   ///< These frames are not the user's own.
  bool FullNames = false;
  Preset Only = Preset::All;
  bool PerRun = false; ///< Divide the metrics by the number of runs.
};

/// Whose code a frame is in, from the most telling to the least.
enum class Owner : uint8_t {
  User,
  Library,  ///< An installed header or library, or a frame to skip.
  Standard, ///< The C and C++ libraries, and the profiler.
  Unnamed,  ///< An address in a module whose binary was not found.
  Nobody,   ///< An address in no module.
};

/// Functions that a report shows under one name share a label. Labels are
/// numbered in the order of their text.
enum class LabelId : uint32_t {};

/// Fails unless \p Pattern is a regular expression.
Error checkPattern(StringRef Pattern);

class Report {
public:
  /// Fails on a bad expression, or a metric that \p P does not have.
  static Expected<Report> create(SourceProfile P, const ReportOptions &Options,
                                 Diagnostics &Diag);

  /// Has only the contexts that the filters kept.
  const Profile &profile() const { return P; }
  const ReportOptions &options() const { return Options; }
  const Figures &kept() const { return Kept; }
  /// By the expressions or by the preset.
  const Figures &filteredOut() const { return FilteredOut; }
  /// Both of the above: the input.
  Figures total() const;
  /// The two parts of filteredOut().
  const Figures &unmatched() const { return Unmatched; }
  const Figures &outsidePreset() const { return OutsidePreset; }
  /// The sites of what Preset::NeverAccessed left out but mayBeUntouched.
  ArrayRef<std::pair<FrameRef, Figures>> nearMisses() const {
    return NearMisses;
  }
  /// How many runs the input is the sum of.
  uint64_t runs() const { return std::max<uint64_t>(P.Source.Runs, 1); }

  /// Whether every context of the input has these fields.
  bool has(FieldSet Wanted) const { return hasAll(Fields, Wanted); }
  bool has(Metric Measure) const { return has(fieldsOf(Measure)); }
  /// Fails, saying that \p For needs them, unless has(Wanted).
  Error require(FieldSet Wanted, StringRef For) const;
  /// A sentence on the columns that the input cannot fill; empty if none.
  Message describeLacks() const;

  AllocClass classOf(ContextId Id) const {
    return classify(P.Contexts[Id].Stats, Options.Limits);
  }
  /// To be summed into rows, which then know their doubts and their runs.
  Figures figuresOf(ContextId Id) const;
  /// For one run if that was asked for: then rounded up or down so that the
  /// values add up to kept()'s.
  uint64_t valueOf(ContextId Id, Metric Measure) const;
  ArrayRef<LocationId> stackOf(ContextId Id) const {
    return P.stackOf(P.Contexts[Id]);
  }
  /// The locations of the kept contexts, in order of first use.
  std::vector<LocationId> usedLocations() const;

  const DisplayName &nameOf(FunctionId Id) const { return Names[Id]; }
  LabelId labelOf(FunctionId Id) const { return Labels[Id]; }
  LabelId labelOf(FrameRef At) const {
    return At ? Labels[frameAt(At).Function] : Unknown;
  }
  /// Printable.
  const std::string &textOf(LabelId Id) const { return Texts[Id]; }
  size_t labelCount() const { return Texts.size(); }

  const Frame &frameAt(FrameRef At) const { return P.frameAt(At); }
  Owner ownerOf(FrameRef At) const { return Owners[frameIndex(At)]; }
  /// Empty if unknown.
  StringRef fileOf(const Frame &F) const {
    return F.File == None<FileId> ? StringRef() : P.Files[F.File];
  }
  /// "a.cpp:12" or, failing that, the module or the line offset. Printable.
  std::string sourceOf(FrameRef At) const;

  /// The innermost frame in the user's code, or else of the next best owner.
  FrameRef siteOf(ContextId Id) const;
  /// The library that was not found, and for want of which the context is
  /// charged to a caller; or None.
  ModuleId missingLibraryOf(ContextId Id) const;
  /// Whether unwinding went astray, as it does without frame pointers.
  bool lostCallers(ContextId Id) const;

private:
  Report(Profile P, ReportOptions Options)
      : P(std::move(P)), Options(std::move(Options)) {}

  size_t frameIndex(FrameRef At) const {
    return P.Locations[At.Place].FirstFrame + At.Depth;
  }
  void nameFunctions();
  /// For each of Profile::Frames, whether one of the expressions matches it.
  Expected<std::vector<bool>> match(ArrayRef<std::string> Patterns) const;
  Error findOwners();
  Error filter();
  void applyPreset();
  void roundToRuns();
  uint64_t divisor() const { return Options.PerRun ? runs() : 1; }

  Profile P;
  ReportOptions Options;
  FieldSet Fields;
  Figures Kept;
  Figures FilteredOut;
  Figures Unmatched;
  Figures OutsidePreset;
  std::vector<std::pair<FrameRef, Figures>> NearMisses;
  /// For each context, a bit for each metric that valueOf rounds up.
  Table<ContextId, uint8_t> RoundsUp;

  Table<FunctionId, DisplayName> Names;
  Table<FunctionId, LabelId> Labels;
  Table<LabelId, std::string> Texts;
  LabelId Unknown{};

  std::vector<Owner> Owners; ///< For each of Profile::Frames.
  /// The innermost frame of the best owner in each inline chain.
  Table<LocationId, uint32_t> BestDepth;
  /// Whether a process or thread begins at each location.
  Table<LocationId, uint8_t> IsStart;
};

} // namespace memprof::detail
