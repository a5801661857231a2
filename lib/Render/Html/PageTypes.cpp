// The types that a site allocates, and the accesses to their fields.
#include "Render/Html/PageParts.h"

#include "Analysis/Fields/FieldMarks.h"
#include "Analysis/Fields/FieldReport.h"
#include "Analysis/Fields/SiteFields.h"
#include "Support/Text.h"

namespace memprof::detail {

/// Of one site, which may be a template with any number of instances.
static constexpr size_t MostTypes = 8;

static double perRun(const Report &R, uint64_t Sum) {
  return static_cast<double>(Sum) / (R.options().PerRun ? R.runs() : 1);
}

static void writeFields(json::OStream &J, const Report &R, const TypeUse &Type,
                        std::set<char> &Used) {
  for (auto [Each, Use] : llvm::zip(Type.Shape->Slots, Type.Fields)) {
    json::Object Field{
        {"path", Each.Element ? "(element)" : printable(Each.Path)},
        {"type", typeText(R, Each.TypeName)},
        {"offset", Each.Offset},
        {"size", Each.Size}};
    if (!Each.Element) {
      std::string Letters = lettersOf(Each, Use);
      Used.insert(Letters.begin(), Letters.end());
      Field["accesses"] = perRun(R, Use.Accesses);
      Field["remark"] = Letters.empty() ? "" : "[" + Letters + "] ";
    }
    J.value(std::move(Field));
  }
}

void writeTypes(json::OStream &J, const Report &R, BlockTypes &Types,
                ArrayRef<ContextId> Contexts, Adviser Advise) {
  SiteFields Found = fieldsOf(R, Types, Contexts);
  if (Found.Types.empty() && Found.Untyped.empty())
    return;
  std::set<char> Used;
  J.attributeArray("types", [&] {
    for (const TypeUse &Type : ArrayRef(Found.Types).take_front(MostTypes))
      J.object([&] {
        J.attribute("name", typeText(R, Type.Shape->Name) +
                                (Type.Shape->IsOverhead ? " [overhead]" : ""));
        J.attribute("size", Type.Shape->Size);
        J.attribute("bytes", perRun(R, Type.Bytes));
        J.attributeArray("fields", [&] {
          if (Type.Shape->hasFields())
            writeFields(J, R, Type, Used);
        });
      });
  });
  J.attributeArray("typeNotes", [&] {
    if (Found.Types.size() > MostTypes)
      J.value(formatStr("Left out: {0} with fewer bytes.",
                        countOf(Found.Types.size() - MostTypes, "type")));
    for (UntypedReason Reason : Found.Untyped)
      J.value(formatStr("{0}: {1}.",
                        Found.Types.empty() ? "No type"
                                            : "Some blocks have no type",
                        explain(Reason).text(Advise)));
    for (const std::string &Sentence : explainLetters(Used))
      J.value(Sentence);
  });
}

} // namespace memprof::detail
