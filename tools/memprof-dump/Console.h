// Notes, warnings, errors and progress on standard error.
#pragma once

#include "Support/Diagnostics.h"

#include "llvm/ADT/StringRef.h"

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace memprof::detail {

class Console : public Diagnostics {
public:
  /// Starts showing progress, if standard error is a terminal.
  void configure(bool Quiet, bool Verbose);

  void note(const Message &Text) override;
  void warning(const Message &Text) override;
  void detail(const Message &Text) override;
  void input(llvm::StringRef Path) override;
  void progress(const char *Stage, uint64_t Done, uint64_t Total) override;
  void error(const Message &Text);
  bool isQuiet() const { return Quiet; }
  bool isVerbose() const { return Verbose; }
  /// The paths that input() has been given.
  const std::vector<std::string> &inputs() const { return Inputs; }

  /// Ends the progress line for good, before results go to the terminal.
  void stopProgress();
  /// Prints the notes together at the end, where a long output cannot hide
  /// them.
  void finish();

private:
  void print(llvm::StringRef Label, llvm::StringRef Lines);
  void tick(const std::stop_token &Stop);
  void eraseProgress();

  bool Quiet = false;
  bool Verbose = false;
  std::vector<std::string> Notes;
  std::vector<std::string> Inputs;

  std::atomic<const char *> Stage = "working";
  std::atomic<uint64_t> Done = 0;
  std::atomic<uint64_t> Total = 0;
  std::mutex Lock;
  bool ProgressShown = false;
  std::jthread Ticker;
};

} // namespace memprof::detail
