#include "Symbolize/DwarfSymbolizer.h"

#include "Dwarf/DwarfLines.h"
#include "Dwarf/DwarfWalk.h"
#include "Support/Parallel.h"
#include "Support/Text.h"

#include "llvm/DebugInfo/DWARF/DWARFCompileUnit.h"

#include <atomic>
#include <map>
#include <set>

namespace dwarf = llvm::dwarf;

namespace memprof::detail {

namespace {
/// The addresses that lie in one unit. Its entries and its line table are read
/// as two tasks, since one unit may be most of a binary.
class UnitJob {
public:
  UnitJob(DwarfFile &File, llvm::DWARFUnit &Unit, Batch &Work)
      : File(File), Unit(Unit), Work(Work) {}

  void add(size_t Index) {
    Addresses.push_back(Work.Addresses[Index]);
    Answers.push_back(&Work.Answers[Index]);
  }
  uint64_t size() const { return Unit.getLength(); }
  const std::string &missingDwo() const { return Entries.MissingDwo; }

  void runTask(bool Sweep) {
    Sweep ? sweepEntries() : readLines();
    if (--TasksLeft)
      return;
    for (size_t I = 0; I < Addresses.size(); ++I)
      answer(I);
    Entries = {.MissingDwo = std::move(Entries.MissingDwo)};
    Scopes = {};
    Prologue = {};
    FileNames = {};
  }

private:
  struct Position {
    std::optional<uint64_t> File;
    uint32_t Line = 0;
    uint32_t Column = 0;
  };
  /// A function, or an inlined call, that holds an address.
  struct Scope {
    DwarfFunction Function;
    Position Call;
    uint32_t Caller;
  };

  void sweepEntries() {
    Entries = File.open(Unit);
    Innermost.assign(Addresses.size(), None<uint32_t>);
    // The functions around the current entry: their depths, and their scopes,
    // or None for those that hold no address.
    std::vector<std::pair<size_t, uint32_t>> Open;
    FunctionWalker Walker(File, *Entries.Unit);
    while (const FunctionWalker::Shape *Entry = Walker.next()) {
      while (!Open.empty() && Open.back().first >= Walker.shallowest())
        Open.pop_back();
      uint32_t Caller = None<uint32_t>;
      if (Entry->IsInlinedCall && !Open.empty())
        Caller = Open.back().second;
      if (Entry->IsInlinedCall && Caller == None<uint32_t>)
        continue;
      HasDeclLines |= Entry->HasDeclLine;
      uint32_t Entered =
          Entry->HasCode ? enter(Walker.die(), Caller) : None<uint32_t>;
      if (Entry->HasChildren)
        Open.emplace_back(Walker.depth(), Entered);
    }
  }

  /// Makes \p Die the innermost scope of the addresses that it holds, if any.
  uint32_t enter(llvm::DWARFDie Die, uint32_t Caller) {
    auto Ranges = Die.getAddressRanges();
    if (!Ranges) {
      File.reportDamage(Ranges.takeError());
      return None<uint32_t>;
    }
    uint32_t Id = None<uint32_t>;
    for (const llvm::DWARFAddressRange &Range : *Ranges) {
      if (isDiscarded(Range.LowPC))
        continue;
      for (auto It = std::ranges::lower_bound(Addresses, Range.LowPC);
           It != Addresses.end() && *It < Range.HighPC; ++It)
        Innermost[It - Addresses.begin()] = Id = Scopes.size();
    }
    if (Id == None<uint32_t>)
      return Id;

    auto Number = [&](dwarf::Attribute Name) {
      return static_cast<uint32_t>(dwarf::toUnsigned(Die.find(Name), 0));
    };
    Scopes.push_back(
        {describeFunction(File, *Entries.Unit, Die.getOffset()),
         {Number(dwarf::DW_AT_call_file), Number(dwarf::DW_AT_call_line),
          Number(dwarf::DW_AT_call_column)},
         Caller});
    HasDeclLines |= Scopes.back().Function.Line != 0;
    return Id;
  }

  void readLines() {
    Rows.resize(Addresses.size());
    llvm::DWARFDebugLine::LineTable Table = readLineTable(File, Unit);
    for (size_t I = 0; I < Addresses.size(); ++I) {
      uint32_t Index = Table.lookupAddress({Addresses[I]});
      if (Index == Table.UnknownRowIndex)
        continue;
      const llvm::DWARFDebugLine::Row &Row = Table.Rows[Index];
      if (Table.hasFileAtIndex(Row.File))
        Rows[I] = {Row.File, Row.Line, Row.Column};
    }
    Prologue = std::move(Table.Prologue);
  }

  AnswerFrame frameAt(const Position &At, const DwarfFunction &Function) {
    AnswerFrame Frame{
        Function.Name.str(), {}, At.Line, At.Column, Function.Line};
    if (!At.File || !Prologue.getVersion())
      return Frame;
    auto [It, IsNew] = FileNames.try_emplace(*At.File);
    if (IsNew)
      Prologue.getFileNameByIndex(
          *At.File, Unit.getCompilationDir(),
          llvm::DILineInfoSpecifier::FileLineInfoKind::AbsoluteFilePath,
          It->second);
    Frame.File = It->second;
    return Frame;
  }

  void answer(size_t I) {
    Answer &A = *Answers[I];
    Position At = Rows[I];
    for (uint32_t Id = Innermost[I]; Id != None<uint32_t>;
         Id = Scopes[Id].Caller) {
      A.Frames.push_back(frameAt(At, Scopes[Id].Function));
      At = Scopes[Id].Call;
    }
    if (!A.Frames.empty() && !A.Frames.front().Function.empty()) {
      A.From = Origin::Dwarf;
      // Static initializers have no line of their own in any build.
      StringRef Outermost = A.Frames.back().Function;
      bool Sound = HasDeclLines || Outermost.starts_with("_GLOBAL__") ||
                   Outermost.starts_with("__cxx_global");
      A.Why = Sound ? Gap::None : Gap::LineTablesOnly;
      if (!Sound && !missingDwo().empty())
        A.Why = Gap::MissingDwo;
      return;
    }
    A.Frames = {frameAt(Rows[I], {})};
    if (!missingDwo().empty())
      A.Why = Gap::MissingDwo;
    else if (Rows[I].File && !HasDeclLines && !isAssembly())
      A.Why = Gap::LineTablesOnly;
  }

  bool isAssembly() const {
    return Unit.getUnitDIE().getLanguage() == dwarf::DW_LANG_Mips_Assembler;
  }

  DwarfFile &File;
  llvm::DWARFUnit &Unit;
  Batch &Work;
  std::vector<uint64_t> Addresses;
  std::vector<Answer *> Answers;
  std::atomic<int> TasksLeft = 2;

  DwarfFile::OpenUnit Entries;
  std::vector<Scope> Scopes;
  std::vector<uint32_t> Innermost;
  bool HasDeclLines = false;

  std::vector<Position> Rows;
  llvm::DWARFDebugLine::Prologue Prologue;
  std::map<uint64_t, std::string> FileNames;
};
} // namespace

/// The unit that holds each address, or null.
static std::vector<llvm::DWARFUnit *> findUnits(DwarfFile &Dwarf,
                                                const Batch &Work) {
  if (Dwarf.units().empty())
    return {};
  std::vector<llvm::DWARFUnit *> Units;
  std::set<llvm::DWARFUnit *> Chosen;
  for (uint64_t Address : Work.Addresses)
    if (auto *Unit = Units.emplace_back(
            Dwarf.context().getCompileUnitForCodeAddress(Address)))
      Chosen.insert(Unit);

  auto RangesOf = [](llvm::DWARFUnit &Unit) {
    return llvm::expectedToOptional(Unit.collectAddressRanges())
        .value_or(llvm::DWARFAddressRangesVector());
  };
  // LLVM's index lets discarded code claim the addresses that it overlaps. For
  // those, ask every unit.
  uint64_t DoubtfulBelow = 0;
  for (llvm::DWARFUnit *Unit : Chosen)
    for (const llvm::DWARFAddressRange &Range : RangesOf(*Unit))
      if (isDiscarded(Range.LowPC))
        DoubtfulBelow = std::max(DoubtfulBelow, Range.HighPC);
  if (Chosen.empty() || Work.Addresses.front() >= DoubtfulBelow)
    return Units;
  for (llvm::DWARFUnit *Unit : Dwarf.units())
    for (const llvm::DWARFAddressRange &Range : RangesOf(*Unit))
      if (!isDiscarded(Range.LowPC)) {
        auto [First, Last] =
            Work.within(Range.LowPC, std::min(Range.HighPC, DoubtfulBelow));
        std::fill(Units.begin() + First, Units.begin() + Last, Unit);
      }
  return Units;
}

void resolveWithDwarf(DwarfFile &Dwarf, unsigned Threads, Batch &Work) {
  std::map<uint64_t, UnitJob> Jobs;
  std::vector<llvm::DWARFUnit *> Units = findUnits(Dwarf, Work);
  for (size_t I = 0; I < Units.size(); ++I)
    if (llvm::DWARFUnit *Unit = Units[I]) {
      auto [It, IsNew] =
          Jobs.try_emplace(Unit->getOffset(), Dwarf, *Unit, Work);
      if (IsNew)
        Dwarf.prepare(*Unit);
      It->second.add(I);
    }

  std::vector<UnitJob *> Largest;
  Largest.reserve(Jobs.size());
  for (auto &[Offset, Job] : Jobs)
    Largest.push_back(&Job);
  std::ranges::sort(Largest, std::greater(), &UnitJob::size);
  constexpr uint64_t WorthAThread = 32 * 1024;
  if (Largest.size() == 1 && Largest[0]->size() < WorthAThread)
    Threads = 1;
  parallelFor(Threads, 2 * Largest.size(),
              [&](size_t I) { Largest[I / 2]->runTask(I % 2 == 0); });

  std::set<std::string> Missing;
  for (const UnitJob *Job : Largest)
    if (!Job->missingDwo().empty())
      Missing.insert(Job->missingDwo());
  if (!Missing.empty())
    Work.Problems.push_back(
        formatStr(
            "{0}: split debug info is missing or from another build: {1}; "
            "put the .dwo files or a .dwp beside the binary",
            Dwarf.path(), listOf(std::vector(Missing.begin(), Missing.end()))) +
        Message(Remedy::AddDebugDirectory));
  if (!Dwarf.damage().empty())
    Work.Problems.push_back(formatStr("{0}: damaged debug info: {1}",
                                      Dwarf.path(), Dwarf.damage()));
}

} // namespace memprof::detail
