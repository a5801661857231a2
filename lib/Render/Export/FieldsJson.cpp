#include "Render/Export/FieldsJson.h"

#include "Analysis/Fields/FieldMarks.h"
#include "Render/Export/JsonParts.h"

namespace memprof::detail {

static json::Value pathOf(const Slot &Each) {
  return Each.Path.empty() ? json::Value("") : textOrNull(Each.Path);
}

static void writeField(json::OStream &J, const Slot &Each,
                       const FieldUse &Use) {
  static constexpr std::array Kinds = {"data", "vtable-pointer", "element",
                                       "unknown"};
  J.attribute("path", pathOf(Each));
  J.attribute("type", textOrNull(Each.TypeName));
  J.attribute("offset", Each.Offset);
  J.attribute("size", Each.Size);
  J.attribute("accesses", Use.Accesses);
  J.attribute("shared", Use.IsShared);
  J.attribute("kind", Kinds[static_cast<size_t>(Each.Kind)]);
  if (Each.Bits) {
    J.attribute("bit_offset", Each.FirstBit);
    J.attribute("bit_size", Each.Bits);
  }
  J.attribute("union", Each.InUnion);
  J.attributeArray("doubts", [&] {
    for (const FieldMark &Kind : fieldMarks())
      if (Kind.Key && Kind.Applies(Each, Use))
        J.value(Kind.Key);
  });
}

static void writeSite(json::OStream &J, const RowTitle &Title, uint64_t Bytes) {
  J.attribute("name", textOrNull(Title.Name));
  J.attribute("source", textOrNull(Title.Source));
  J.attribute("bytes", Bytes);
}

static void writeSavings(json::OStream &J, const TypeReport &Type) {
  const Savings &Gain = Type.Gain;
  auto Paths = [&](StringRef Key, ArrayRef<size_t> Fields) {
    J.attributeArray(Key, [&] {
      for (size_t I : Fields)
        J.value(pathOf(Type.Shape->Slots[I]));
    });
  };
  Paths("unaccessed_fields", Gain.Idle);
  J.attribute("unaccessed_bytes", Type.IdleTotal);
  Paths("oversized_fields", Gain.Oversized);
  J.attribute("oversized_bytes", Type.OversizedTotal);
  J.attribute("padding", Gain.PaddingBytes);
  J.attributeArray("order", [&] {
    for (const std::string &Name : Gain.Order)
      J.value(textOrNull(Name));
  });
  J.attribute("reordered_size",
              Gain.ReorderedSize ? Gain.ReorderedSize : Type.Shape->Size);
  J.attribute("reordering_bytes", Type.ReorderTotal);
  Paths("hot_fields", Gain.Hot);
  J.attribute("hot_lines", Gain.HotLines);
  J.attribute("fewest_hot_lines", Gain.FewestHotLines);
}

static void writeType(json::OStream &J, const TypeReport &Type) {
  const Layout &Shape = *Type.Shape;
  J.attribute("name", textOrNull(Shape.Name));
  J.attribute("size", Shape.Size);
  J.attribute("bytes", Type.Bytes);
  J.attribute("objects", Type.Objects);
  J.attribute("accesses", Type.Accesses);
  J.attribute("overhead", Shape.IsOverhead);
  J.attributeArray("fields", [&] {
    for (size_t I = 0; I < Shape.Slots.size(); ++I)
      J.object([&] { writeField(J, Shape.Slots[I], Type.Fields[I]); });
  });
  J.attributeArray("sites", [&] {
    for (const TypeSite &Site : Type.Sites)
      J.object([&] {
        writeSite(J, Site.Title, Site.Bytes);
        J.attribute("allocations", Site.Allocations);
        J.attribute("evidence", nameOf(Site.Source));
        J.attribute("within",
                    Site.Within ? textOrNull(Site.Within->Name) : nullptr);
      });
  });
  J.attributeObject("savings", [&] { writeSavings(J, Type); });
}

static void writeUntyped(json::OStream &J, const UntypedGroup &Group,
                         Adviser Advise) {
  J.attribute("reason", nameOf(Group.Reason));
  J.attribute("message", explain(Group.Reason).text(Advise));
  J.attribute("bytes", Group.Bytes);
  J.attributeArray("sites", [&] {
    for (const UntypedSite &Site : Group.Sites)
      J.object([&] {
        writeSite(J, Site.Title, Site.Bytes);
        J.attribute("detail", textOrNull(Site.Detail));
      });
  });
}

void writeFieldsJson(const FieldReport &Found, size_t MostTypes, Adviser Advise,
                     llvm::raw_ostream &OS) {
  json::OStream J(OS, /*IndentSize=*/1);
  J.object([&] {
    J.attribute("typed_bytes", Found.TypedBytes);
    J.attribute("untyped_bytes", Found.UntypedBytes);
    J.attribute("overhead_bytes", Found.OverheadBytes);
    J.attribute("opaque_bytes", Found.OpaqueBytes);
    J.attributeArray("types", [&] {
      for (const TypeReport &Type :
           ArrayRef(Found.Types).take_front(MostTypes ? MostTypes : SIZE_MAX))
        J.object([&] { writeType(J, Type); });
    });
    J.attributeArray("untyped", [&] {
      for (const UntypedGroup &Group : Found.Untyped)
        J.object([&] { writeUntyped(J, Group, Advise); });
    });
  });
  OS << '\n';
}

} // namespace memprof::detail
