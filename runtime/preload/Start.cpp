// The library that `record` preloads. In a process that has LLVM's MemProf
// runtime, it keeps a heap table (see HeapTableFormat.h). In any other process
// its wrappers only pass calls on.

#include "Directory.h"
#include "Exits.h"
#include "Heap.h"
#include "Modules.h"
#include "Profiler.h"
#include "Signals.h"

#include <link.h>

namespace memprof::preload {

/// AddressSanitizer's shared runtime would refuse to start after this library.
const char *addressSanitizerOptions() EXPORT_AS("__asan_default_options");
const char *addressSanitizerOptions() { return "verify_asan_link_order=0"; }

/// The runtime starts from a preinit array, which few other programs have.
static bool mayHideProfiler() {
  if (!_r_debug.r_map)
    return false;
  for (const Elf64_Dyn *Entry = _r_debug.r_map->l_ld; Entry->d_tag; ++Entry)
    if (Entry->d_tag == DT_PREINIT_ARRAY)
      return true;
  return false;
}

/// This runs before the C library has set `environ`.
[[gnu::constructor]] static void start(int, char **, char **Environment) {
  findSignalFunctions();
  findExitFunctions();
  bool HasProfiler = initProfiler && installHooks && setReportPath &&
                     setReportDescriptor && setDeathCallback && &ShadowBase;
  if (!(HasProfiler || mayHideProfiler()) || !findDirectory(Environment))
    return;
  if (HasProfiler)
    initProfiler();
  if (!sendProgram() && !HasProfiler)
    return;
  if (!HasProfiler) {
    declineRecording();
  } else if (startRecording(joinRun(Environment))) {
    catchExits();
    catchFatalSignals();
  }
  watchModules();
}

} // namespace memprof::preload
