// A catalogue of packages, parsed from TOML and then queried. The queries read
// the versions, and never the descriptions or the lists of files.
// usage: app PACKAGES ROUNDS [MILLISECONDS_BETWEEN_ROUNDS]
#include <chrono>
#include <cstdio>
#include <random>
#include <string>
#include <thread>
#include <toml++/toml.h>

// NOLINTNEXTLINE(bugprone-random-generator-seed): every run must be the same.
static std::mt19937 Random(1);

static std::string quotedText(size_t Length) {
  std::string Text(Length + Random() % Length, ' ');
  for (char &Letter : Text)
    Letter = 'a' + Random() % 26;
  return '"' + Text + '"';
}

static std::string describePackage(int Id) {
  std::string Text = "[package" + std::to_string(Id) + "]\n";
  Text += "version = " + std::to_string(Random() % 100) + "\n";
  Text += "description = " + quotedText(100) + "\nfiles = [";
  for (unsigned Left = 1 + Random() % 8; Left--;)
    Text += quotedText(20) + ", ";
  return Text + "]\n";
}

// NOLINTNEXTLINE(bugprone-exception-escape): a failure should end the run.
int main(int Count, char **Words) {
  if (Count < 3)
    return 2;
  std::string Text;
  for (int Id = 0, End = std::stoi(Words[1]); Id < End; ++Id)
    Text += describePackage(Id);
  toml::table Catalogue = toml::parse(Text);
  std::chrono::milliseconds Pause(Count > 3 ? std::stoi(Words[3]) : 0);
  long Sum = 0;
  for (int Left = std::stoi(Words[2]); Left--;) {
    for (auto &&[Name, Package] : Catalogue)
      Sum += Package.as_table()->at("version").value_or(0);
    std::this_thread::sleep_for(Pause);
  }
  std::printf("%ld\n", Sum);
}
