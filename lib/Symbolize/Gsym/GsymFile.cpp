#include "Symbolize/Gsym/GsymFile.h"

#include "Support/Parallel.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/GSYM/Header.h"
#include "llvm/Support/LEB128.h"

namespace gsym = llvm::gsym;
using Cursor = llvm::DataExtractor::Cursor;

namespace memprof::detail {

GsymFile::GsymFile(StringRef Path, FileBytes File)
    : Path(Path), Bytes(std::move(File)),
      Data(Bytes->getBuffer(), Bytes->getBuffer().starts_with("MYSG"), 8) {}

Error GsymFile::damaged(Error Cause) const {
  return fail(Remedy::WriteGsym, "{0}: damaged or truncated GSYM file: {1}",
              Path, llvm::toString(std::move(Cause)));
}

Expected<GsymFile> GsymFile::create(StringRef Path, FileBytes Bytes) {
  GsymFile File(Path, std::move(Bytes));
  uint64_t At = 0;
  if (File.Data.size() < 6 || File.Data.getU32(&At) != gsym::GSYM_MAGIC)
    return fail(Remedy::WriteGsym, "{0}: not a GSYM file", Path);
  // Another version has another header, which would look damaged.
  if (unsigned Version = File.Data.getU16(&At); Version != gsym::GSYM_VERSION)
    return fail(Remedy::WriteGsym,
                "{0}: expected GSYM version {1}, found version {2}", Path,
                gsym::GSYM_VERSION, Version);
  if (Error Err = File.readTables())
    return File.damaged(std::move(Err));
  return File;
}

Error GsymFile::readTables() {
  Expected<gsym::Header> Header = gsym::Header::decode(Data);
  if (!Header)
    return Header.takeError();
  Uuid =
      llvm::toHex(ArrayRef(Header->UUID, Header->UUIDSize), /*LowerCase=*/true);
  uint64_t Count = Header->NumAddresses;
  uint64_t At = sizeof(gsym::Header);
  FunctionOffsets = llvm::alignTo(At + Count * Header->AddrOffSize, 4);
  FileEntries = FunctionOffsets + 4 * Count;
  if (FileEntries + 4 > Data.size())
    return fail("the tables of {0} functions do not fit", Count);
  FileCount = Data.getU32(&FileEntries);
  if (FileEntries + uint64_t{8} * FileCount > Data.size())
    return fail("the table of {0} files does not fit", FileCount);
  Strings = Data.getData().substr(Header->StrtabOffset, Header->StrtabSize);
  if (Strings.size() != Header->StrtabSize ||
      !Strings.ends_with(StringRef("", 1)))
    return fail("byte offset {0}: the strings do not end",
                Header->StrtabOffset);
  Starts.resize(Count);
  for (uint64_t &Start : Starts)
    Start = Header->BaseAddress + Data.getUnsigned(&At, Header->AddrOffSize);
  if (!std::ranges::is_sorted(Starts))
    return fail("the addresses of its functions do not ascend");
  return Error::success();
}

// DataExtractor's readers are not inlined, which is slow in these loops, so
// they are called only to report an error.
static uint8_t readByte(const llvm::DataExtractor &Data, Cursor &At) {
  if (At.tell() >= Data.size())
    return Data.getU8(At);
  At.seek(At.tell() + 1);
  return Data.getData()[At.tell() - 1];
}

static uint64_t readUleb(const llvm::DataExtractor &Data, Cursor &At) {
  StringRef Rest = Data.getData().substr(At.tell());
  unsigned Size = 0;
  const char *Err = nullptr;
  uint64_t Value =
      llvm::decodeULEB128(Rest.bytes_begin(), &Size, Rest.bytes_end(), &Err);
  if (Err)
    return Data.getULEB128(At);
  At.seek(At.tell() + Size);
  return Value;
}

/// What one thread has put into the pool.
struct GsymFile::Pooled {
  explicit Pooled(StringPool &Strings) : Strings(Strings) {}

  StringPool &Strings;
  llvm::DenseMap<uint64_t, StringRef> Names; ///< By their offsets.
  llvm::DenseMap<uint64_t, StringRef> Paths; ///< By their indices.
};

/// Reads a function once, for all the addresses in it.
class GsymFile::FunctionReader {
public:
  FunctionReader(const GsymFile &File, Pooled &Known, uint64_t Start,
                 ArrayRef<uint64_t> Addresses)
      : File(File), Known(Known), Start(Start), Addresses(Addresses),
        Places(Addresses.size()) {}

  /// \p Offset is that of the function's name.
  Error read(uint64_t Offset, llvm::MutableArrayRef<Answer> Answers) {
    enum : uint8_t { EndOfList, LineTable, InlineInfo };
    Cursor At(Offset);
    Calls = {{File.Data.getU32(At), {}, None<uint32_t>}};
    while (uint32_t Kind = File.Data.getU32(At)) {
      uint64_t Size = File.Data.getU32(At);
      Cursor Inside(At.tell());
      File.Data.skip(At, Size);
      llvm::DataExtractor Part(File.Data.getData().take_front(At.tell()),
                               File.Data.isLittleEndian(), 8);
      if (Kind == LineTable)
        readLines(Part, Inside);
      else if (Kind == InlineInfo)
        readCalls(Part, Inside);
      if (Error Err = Inside.takeError())
        reject(llvm::toString(std::move(Err)));
    }
    if (Error Err = At.takeError())
      return Err;
    for (auto [Found, A] : llvm::zip(Places, Answers))
      if (Fault.empty() && !A.named())
        answer(Found, A);
    return Fault.empty() ? Error::success() : failWith(Fault);
  }

private:
  struct Position {
    uint64_t File = 0;
    uint32_t Line = 0;
  };
  /// The function itself, or an inlined call that holds an address.
  struct Call {
    uint32_t Name;
    Position From;
    uint32_t Caller;
  };
  struct Place {
    Position Source;
    uint32_t Innermost = 0;
  };

  void reject(const std::string &Cause) {
    if (Fault.empty())
      Fault = Cause;
  }

  void readLines(const llvm::DataExtractor &Data, Cursor &At) {
    enum : uint8_t { End, SetFile, AdvanceAddress, AdvanceLine, FirstSpecial };
    auto MinStep = static_cast<uint64_t>(Data.getSLEB128(At));
    uint64_t Steps = static_cast<uint64_t>(Data.getSLEB128(At)) - MinStep + 1;
    if (!Steps || Steps > UINT32_MAX)
      return reject("its line table has no steps");
    Position Row{1, static_cast<uint32_t>(readUleb(Data, At))};
    Position Last;
    uint64_t Address = Start;
    size_t Next = 0;
    for (uint8_t Opcode = 0; (Opcode = readByte(Data, At)) != End;) {
      if (Opcode == SetFile) {
        Row.File = readUleb(Data, At);
        continue;
      }
      if (Opcode == AdvanceLine) {
        Row.Line += static_cast<uint32_t>(Data.getSLEB128(At));
        continue;
      }
      if (Opcode == AdvanceAddress) {
        Address += readUleb(Data, At);
      } else {
        Address += (Opcode - FirstSpecial) / Steps;
        Row.Line += MinStep + (Opcode - FirstSpecial) % Steps;
      }
      for (; Next < Addresses.size() && Addresses[Next] < Address; ++Next)
        Places[Next].Source = Last;
      Last = Row;
    }
    for (; Next < Addresses.size(); ++Next)
      Places[Next].Source = Last;
  }

  /// A tree, whose root is the function itself. An entry without ranges ends a
  /// list of children.
  void readCalls(const llvm::DataExtractor &Data, Cursor &At) {
    // For each open entry: its first address, and its place in Calls or None.
    std::vector<std::pair<uint64_t, uint32_t>> Open;
    do {
      uint64_t Count = readUleb(Data, At);
      if (!Count) {
        if (!Open.empty())
          Open.pop_back();
        continue;
      }
      auto [Base, Caller] =
          Open.empty() ? std::pair(Start, None<uint32_t>) : Open.back();
      uint64_t First = 0;
      uint32_t Id = Open.empty() ? 0 : None<uint32_t>;
      for (uint64_t I = 0; I < Count && At; ++I) {
        uint64_t Begin = Base + readUleb(Data, At);
        uint64_t Size = readUleb(Data, At);
        First = I ? First : Begin;
        if (Caller != None<uint32_t> && claim(Begin, Size, Caller))
          Id = Calls.size();
      }
      bool HasChildren = readByte(Data, At);
      Call New{Data.getU32(At),
               {readUleb(Data, At), static_cast<uint32_t>(readUleb(Data, At))},
               Caller};
      if (Id == Calls.size())
        Calls.push_back(New);
      if (HasChildren)
        Open.emplace_back(First, Id);
      if (Open.size() > MaxGsymDepth)
        return reject(
            formatStr("its calls nest more than {0} deep", MaxGsymDepth));
    } while (At && !Open.empty());
  }

  /// Gives the next call those addresses of \p Caller that lie in a range.
  bool claim(uint64_t Begin, uint64_t Size, uint32_t Caller) {
    bool Any = false;
    for (size_t I = llvm::lower_bound(Addresses, Begin) - Addresses.begin();
         I < Addresses.size() && Addresses[I] - Begin < Size; ++I)
      if (Places[I].Innermost == Caller) {
        Places[I].Innermost = Calls.size();
        Any = true;
      }
    return Any;
  }

  StringRef string(uint32_t Offset) {
    if (Offset < File.Strings.size())
      return File.Strings.data() + Offset;
    reject(formatStr("there is no string at offset {0}", Offset));
    return {};
  }

  StringRef name(uint32_t Offset) {
    auto [It, IsNew] = Known.Names.try_emplace(Offset);
    if (IsNew)
      It->second = Known.Strings.save(string(Offset));
    return It->second;
  }

  StringRef path(uint64_t Index) {
    if (Index && Index >= File.FileCount)
      reject(formatStr("there is no file {0}", Index));
    if (!Index || !Fault.empty())
      return {};
    auto [It, IsNew] = Known.Paths.try_emplace(Index);
    if (uint64_t At = File.FileEntries + 8 * Index; IsNew) {
      StringRef Directory = string(File.Data.getU32(&At));
      It->second = Known.Strings.save(
          joinPath(Directory, string(File.Data.getU32(&At))));
    }
    return It->second;
  }

  void answer(const Place &Found, Answer &A) {
    std::vector<AnswerFrame> Frames;
    Position At = Found.Source;
    for (uint32_t Id = Found.Innermost; Id != None<uint32_t>;
         Id = Calls[Id].Caller) {
      Frames.push_back({name(Calls[Id].Name), path(At.File), At.Line});
      At = Calls[Id].From;
    }
    if (Frames.front().Function.empty())
      return;
    A.From = Origin::Gsym;
    A.Frames = std::move(Frames);
  }

  const GsymFile &File;
  Pooled &Known;
  uint64_t Start;
  ArrayRef<uint64_t> Addresses;
  std::vector<Place> Places;
  std::vector<Call> Calls;
  std::string Fault;
};

Error GsymFile::resolvePart(ArrayRef<uint64_t> Addresses,
                            llvm::MutableArrayRef<Answer> Answers,
                            StringPool &Strings) const {
  Pooled Known(Strings);
  for (size_t First = 0, Last = 0; First < Addresses.size(); First = Last) {
    auto After = std::ranges::upper_bound(Starts, Addresses[First]);
    Last = After == Starts.end()
               ? Addresses.size()
               : llvm::lower_bound(Addresses, *After) - Addresses.begin();
    if (After == Starts.begin())
      continue;
    // Functions of several sizes may start at one address.
    uint64_t Start = After[-1];
    for (auto It = std::ranges::lower_bound(Starts, Start);
         It != After && First < Last; ++It) {
      uint64_t Entry = FunctionOffsets + 4 * (It - Starts.begin());
      uint64_t Offset = Data.getU32(&Entry);
      uint64_t At = Offset;
      uint64_t Size = Data.getU32(&At);
      // A symbol without a size reaches to the next one.
      size_t Count = 0;
      while (First + Count < Last &&
             (!Size || Addresses[First + Count] - Start < Size))
        ++Count;
      if (!Count)
        continue;
      if (Error Err =
              FunctionReader(*this, Known, Start, Addresses.slice(First, Count))
                  .read(Offset + 4, Answers.slice(First, Count)))
        return damaged(fail("byte offset {0}: the function at {1:x}: {2}",
                            Offset, Start, llvm::toString(std::move(Err))));
      First += Count;
    }
  }
  return Error::success();
}

Error GsymFile::resolve(ArrayRef<uint64_t> Addresses,
                        llvm::MutableArrayRef<Answer> Answers,
                        StringPool &Strings, unsigned Threads) const {
  // There are few parts, since a function that two parts share is read twice.
  constexpr size_t MostParts = 16;
  constexpr size_t WorthAThread = 1024;
  size_t Size = std::max(WorthAThread, Addresses.size() / MostParts + 1);
  std::vector<Message> Faults(llvm::divideCeil(Addresses.size(), Size));
  parallelFor(Threads, Faults.size(), [&](size_t I) {
    Faults[I] = messageOf(
        resolvePart(Addresses.drop_front(I * Size).take_front(Size),
                    Answers.drop_front(I * Size).take_front(Size), Strings));
  });
  auto First = llvm::find_if_not(Faults, std::mem_fn(&Message::empty));
  return First == Faults.end() ? Error::success() : failWith(*First);
}

} // namespace memprof::detail
