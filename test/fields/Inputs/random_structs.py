"""Checks every size that `fields` promises against clang's sizeof.

random_structs.py program SEED COUNT: prints a program that allocates random classes.
random_structs.py check SEED COUNT: reads `fields --format=json` of that program, and prints each
suggestion as source with a static_assert of its size.
"""
import json
import random
import sys

PRELUDE = """
typedef float Vec3 __attribute__((ext_vector_type(3)));
typedef int Vec8 __attribute__((vector_size(32)));
typedef short Vec2 __attribute__((vector_size(4)));
typedef int OverAligned __attribute__((aligned(16)));
typedef long UnderAligned __attribute__((aligned(2)));
struct Three { char Bytes[3]; };
struct Twelve { int Words[3]; };
struct Less {}; struct Hash {}; struct alignas(4) Tag {};
"""
PLAIN = ["char", "bool", "short", "int", "long", "double", "void *"]
EXOTIC = ["long double", "__int128", "Vec3", "Vec8", "Vec2", "OverAligned", "UnderAligned",
          "_Atomic(Three)", "_Atomic(Twelve)", "_Atomic(short)", "_Complex float", "_BitInt(70)"]
EMPTY = ["Less", "Hash", "Tag"]


class Class:
    def __init__(self, rng, name, earlier):
        self.name = name
        self.uses = []
        self.members = {}
        self.arrays = {}
        self.attribute = self.extra = self.bases = ""
        self.pack = 0
        kind = rng.random()
        if kind < 0.08:
            # Without a misaligned member, the debug info would not show the attribute.
            self.attribute = "__attribute__((packed))"
            self.members = {f"{name}_a": f"char {name}_a;", f"{name}_b": f"long {name}_b;"}
        elif kind < 0.16:
            self.pack = rng.choice([1, 2, 4])
        elif kind < 0.24:
            self.attribute = "alignas(64)"
        if kind >= 0.16 and earlier and rng.random() < 0.45:
            self.uses = rng.sample(earlier, min(len(earlier), rng.randint(1, 2)))
            names = [rng.choice(["", "", "virtual "]) + each.name for each in self.uses]
            self.bases = ": " + ", ".join(names + ["Less"] * (rng.random() < 0.2))
        if kind >= 0.16:
            self.extra = rng.choice(["", "", f"{name}() {{}}", f"virtual void f{name}() {{}}"])
        for index in range(rng.choice([0, 2, 3, 4, 5, 6, 8]) if self.extra else rng.randint(2, 7)):
            member = f"{name}_{index}"
            self.members[member] = self.declare(rng, member, earlier)

    def declare(self, rng, name, earlier):
        kind = rng.random()
        if kind < 0.12:
            unit, bits = rng.choice([("char", 8), ("short", 16), ("int", 32), ("long", 64)])
            return f"unsigned {unit} {name} : {rng.randint(1, bits - 1)};"
        if kind < 0.24:
            return rng.choice(["", "[[no_unique_address]] "]) + f"{rng.choice(EMPTY)} {name};"
        if kind < 0.36:
            return f"{rng.choice(EXOTIC)} {name};"
        if kind < 0.40:
            return f"alignas({rng.choice([8, 16])}) {rng.choice(PLAIN)} {name};"
        if kind < 0.50:
            self.arrays[name] = rng.choice(PLAIN)
            return f"{self.arrays[name]} {name}[{rng.choice([2, 3, 5, 70])}];"
        if kind < 0.58 and earlier:
            self.uses.append(rng.choice(earlier))
            return f"{self.uses[-1].name} {name};"
        return f"{rng.choice(PLAIN)} {name};"

    def needs(self):
        """This class, after the classes that it uses."""
        return list(dict.fromkeys([each for used in self.uses for each in used.needs()] + [self]))

    def source(self, removed=(), lengths=None, order=None):
        members = dict(self.members)
        for name in members.keys() & (lengths or {}).keys():
            members[name] = f"{self.arrays[name]} {name}[{lengths[name]}];"
        names = order if order and order[0] in members else members
        assert sorted(names) == sorted(members), (self.name, order)
        body = " ".join(members[name] for name in names if name not in removed)
        text = f"struct {self.attribute} {self.name} {self.bases} {{ {self.extra} {body} }};"
        return f"#pragma pack({self.pack})\n{text}\n#pragma pack()" if self.pack else text


def make_classes(seed, count):
    rng = random.Random(seed)
    classes = []
    for index in range(count):
        small = [each for each in classes[-12:] if len(each.needs()) <= 3]
        classes.append(Class(rng, f"S{index}", small))
    return classes


def print_program(classes):
    print(PRELUDE, *(each.source() for each in classes), sep="\n")
    print("""
unsigned State = 1;
// Loads each cell never, once or often. Half of the objects are idle after their first 40 bytes.
__attribute__((noinline)) void touch(void *Object, unsigned long Size) {
  auto Next = [] { return (State = State * 1103515245 + 12345) >> 16; };
  unsigned long End = Next() % 2 && Size > 40 ? 40 : Size;
  for (unsigned long Cell = 0; Cell < End; Cell += 8)
    for (int Times = "\\0\\1\\40\\40"[Next() % 4]; Times--;)
      (void)+static_cast<volatile char *>(Object)[Cell];
}""")
    for each in classes:
        print(f"__attribute__((noinline)) void make{each.name}() "
              f"{{ touch(new {each.name}, sizeof({each.name})); }}")
    print("int main() {", *(f"make{each.name}();" for each in classes), "}")


def print_checks(classes):
    types = {each["name"]: each for each in json.load(sys.stdin)["types"]}
    print(PRELUDE)
    promises = dict.fromkeys(["unaccessed", "only_initialised", "oversized", "reordering"], 0)
    for each in classes:
        found = types[each.name]
        savings = found["savings"]
        assert found["objects"] == 1 and found["bytes"] == found["size"]
        for change in promises:
            names = [path.split(".")[-1] for path in savings.get(f"{change}_members", [])]
            edit = {"removed": names}
            if change == "oversized":
                edit = {"lengths": dict(zip(names, savings["oversized_lengths"]))}
            elif change == "reordering":
                edit = {"order": savings["order"]}
            saved = savings[f"{change}_bytes"]
            if saved:
                promises[change] += 1
                print(f"namespace {change}_{each.name} {{",
                      *(part.source(**edit) for part in each.needs()),
                      f"static_assert(sizeof({each.name}) == {found['size'] - saved});\n}}",
                      sep="\n")
    print(promises, file=sys.stderr)
    assert all(promises.values()) and sum(promises.values()) >= len(classes), promises


actions = {"program": print_program, "check": print_checks}
actions[sys.argv[1]](make_classes(int(sys.argv[2]), int(sys.argv[3])))
