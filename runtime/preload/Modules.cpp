#include "Modules.h"

#include "Heap.h"
#include "Stacks.h"

#include <algorithm>

#include <fcntl.h>
#include <link.h>
#include <sys/auxv.h>

namespace memprof::preload {

namespace {
struct KnownModule {
  uint64_t Hash;
  uintptr_t Start;
  uintptr_t End;
};
} // namespace

// The loader's lock guards these, as only a dl_iterate_phdr callback uses them.
static constexpr size_t MaxModules = 1 << 16;
static KnownModule *KnownModules;
static size_t KnownModuleCount;

static Descriptor openForReading(const char *Path) {
  return Descriptor(systemCall(SYS_open, Path, O_RDONLY | O_CLOEXEC));
}

static const char *programPath() {
  return pointerTo<const char>(getauxval(AT_EXECFN));
}

bool sendProgram() {
  Descriptor Program = openForReading("/proc/self/exe");
  if (Program && sendBinary(protocol::RequestKind::CopyProgram, Program))
    return true;
  // There is no /proc, or the loader was run as a command.
  return sendBinary(protocol::RequestKind::CopyProgram,
                    openForReading(programPath()));
}

static void readBuildId(const dl_phdr_info &Module, const Elf64_Phdr &Notes,
                        heaptable::SegmentRecord &Segment) {
  uintptr_t Alignment = Notes.p_align == 8 ? 8 : 4;
  auto Align = [&](uintptr_t Address) {
    return (Address + Alignment - 1) & -Alignment;
  };
  uintptr_t Next = Module.dlpi_addr + Notes.p_vaddr;
  for (uintptr_t End = Next + Notes.p_memsz; Next + sizeof(Elf64_Nhdr) < End;) {
    const auto &Note = *pointerTo<const Elf64_Nhdr>(Next);
    const char *Name = pointerTo<const char>(Next + sizeof(Note));
    uintptr_t Value = Align(addressOf(Name) + Note.n_namesz);
    Next = Align(Value + Note.n_descsz);
    if (Note.n_type == NT_GNU_BUILD_ID && Note.n_namesz == 4 &&
        Value + Note.n_descsz <= End && Name[0] == 'G' && Name[1] == 'N' &&
        Name[2] == 'U' && Note.n_descsz <= sizeof(Segment.BuildId)) {
      Segment.BuildIdSize = Note.n_descsz;
      copyBytes(Segment.BuildId, pointerTo<const void>(Value), Note.n_descsz);
    }
  }
}

/// Returns false if \p Module is known. Forgets those whose place it has taken.
static bool rememberModule(const KnownModule &Module) {
  KnownModule *End = KnownModules + KnownModuleCount;
  if (KnownModuleCount == MaxModules ||
      std::any_of(KnownModules, End, [&](const KnownModule &Old) {
        return Old.Hash == Module.Hash && Old.Start == Module.Start;
      }))
    return false;
  End = std::remove_if(KnownModules, End, [&](const KnownModule &Old) {
    return Old.Start < Module.End && Module.Start < Old.End;
  });
  *End = Module;
  KnownModuleCount = End + 1 - KnownModules;
  return true;
}

static void reportModule(const dl_phdr_info &Module) {
  const char *Path = *Module.dlpi_name ? Module.dlpi_name : programPath();
  heaptable::SegmentRecord Segment = {.LoadBias = Module.dlpi_addr};
  KnownModule Identity = {0, UINTPTR_MAX, 0};
  for (int I = 0; I < Module.dlpi_phnum; ++I) {
    const Elf64_Phdr &Part = Module.dlpi_phdr[I];
    if (Part.p_type == PT_NOTE)
      readBuildId(Module, Part, Segment);
    if (Part.p_type == PT_LOAD) {
      Identity.Start =
          std::min(Identity.Start, Module.dlpi_addr + Part.p_vaddr);
      Identity.End = Module.dlpi_addr + Part.p_vaddr + Part.p_memsz;
    }
  }
  auto Mix = [&](uint8_t Byte) {
    Identity.Hash = (Identity.Hash ^ Byte) * 0x100000001b3;
  };
  std::ranges::for_each(Segment.BuildId, Mix);
  for (; Path[Segment.PathSize]; ++Segment.PathSize)
    if (*Module.dlpi_name)
      Mix(Path[Segment.PathSize]);
  if (!rememberModule(Identity))
    return;

  for (int I = 0; I < Module.dlpi_phnum; ++I) {
    const Elf64_Phdr &Part = Module.dlpi_phdr[I];
    Segment.Start = Module.dlpi_addr + Part.p_vaddr;
    Segment.End = Segment.Start + Part.p_memsz;
    if (Part.p_type == PT_LOAD && Part.p_flags & PF_X && isRecording())
      addSegment(Segment, Path);
  }
  uintptr_t OwnData = addressOf(&KnownModuleCount);
  if (*Module.dlpi_name &&
      (OwnData < Identity.Start || OwnData >= Identity.End))
    sendBinary(protocol::RequestKind::CopyLibrary, openForReading(Path));
}

void reportNewModules() {
  if (!KnownModules)
    return;
  auto Visit = [](dl_phdr_info *Module, size_t, void *IsFirst) {
    static unsigned long long KnownLoads;
    if (*static_cast<bool *>(IsFirst) && Module->dlpi_adds == KnownLoads)
      return 1;
    *static_cast<bool *>(IsFirst) = false;
    KnownLoads = Module->dlpi_adds;
    reportModule(*Module);
    return 0;
  };
  bool IsFirst = true;
  dl_iterate_phdr(Visit, &IsFirst);
}

// The _init function of every library calls this symbol if it is defined. So it
// runs after a plugin is mapped, and before the plugin can allocate or its file
// can be deleted. Wrapping dlopen would change whose RUNPATH is searched.
void onLibraryInit() EXPORT_AS("__gmon_start__");
void onLibraryInit() { reportNewModules(); }

/// This is the last chance to see a plugin that has no _init function.
int wrapDlclose(void *) EXPORT_AS("dlclose");
int wrapDlclose(void *Library) {
  int (*NextDlclose)(void *) = nullptr;
  findNext(NextDlclose, "dlclose");
  reportNewModules();
  return NextDlclose(Library);
}

void watchModules() {
  KnownModules = reserve<KnownModule>(MaxModules);
  reportNewModules();
}

} // namespace memprof::preload
