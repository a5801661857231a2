#include "Render/Wording/Note.h"

#include "llvm/ADT/STLExtras.h"

namespace memprof::detail {

std::vector<Message> selectNotes(llvm::ArrayRef<Note> Notes, Verbosity Level) {
  std::vector<Message> Sentences;
  std::vector<Message> Advised;
  for (const Note &Each : Notes) {
    if (Level < (Each.Matters ? Verbosity::Normal : Verbosity::Verbose))
      continue;
    bool IsRepeated = llvm::is_contained(Advised, Each.Advice);
    Advised.push_back(Each.Advice);
    Sentences.push_back(Each.Text + (IsRepeated ? Message() : Each.Advice) +
                        ".");
  }
  return Sentences;
}

} // namespace memprof::detail
