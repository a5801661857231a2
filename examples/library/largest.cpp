// Prints the context of a profile that allocated the most bytes.
// usage: largest PROFILE [FUNCTION...]
#include <memprof/HeapProfile.h>

#include <algorithm>
#include <iostream>

int main(int Count, char **Words) {
  if (Count < 2) {
    std::cerr << "usage: largest PROFILE [FUNCTION...]\n";
    return 1;
  }
  auto Profile = memprof::HeapProfile::load(
      {.Paths = {Words[1]}, .Functions = {Words + 2, Words + Count}});
  if (!Profile) {
    std::cerr << "error: " << Profile.error() << "\n";
    return 1;
  }
  for (const std::string &Message : Profile->messages())
    std::cerr << Message << "\n";
  if (Profile->contexts().empty())
    return 0;

  auto Bytes = [](const memprof::HeapContext &Context) {
    return Context.field("TotalSize").value_or(0);
  };
  memprof::HeapContext Largest =
      std::ranges::max(Profile->contexts(), {}, Bytes);
  std::cout << Bytes(Largest) << " bytes\n";
  for (const memprof::HeapFrame &Frame : Largest.frames())
    std::cout << "  0x" << std::hex << Frame.Guid << " " << Frame.Function
              << "\n";
}
