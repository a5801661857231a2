"""Compares the verdicts of `hints` with what clang made of the merged profile.

usage: agreement.py HINTS.json MERGED.json UNIT.ll...

MERGED.json is the JSON export of the merged profile. Each UNIT.ll is clang's IR before LTO, and
UNIT.log beside it holds what -memprof-print-match-info printed. Exits with 1 below 99%.
"""
import ctypes
import hashlib
import json
import re
import struct
import sys
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

Frame = tuple[int, int, int]  # GUID, line offset, column
Chain = tuple[Frame, ...]
LLVM = ctypes.CDLL("libLLVM-22.so")


class Call(NamedTuple):
    """A call of operator new in the IR."""
    attribute: str
    cold_stacks: frozenset[tuple[int, ...]]


def llvm_hash(data: bytes) -> int:
    """The first eight bytes of BLAKE3, by which clang names frames and contexts."""
    hasher, digest = ctypes.create_string_buffer(4096), ctypes.create_string_buffer(8)
    LLVM.llvm_blake3_hasher_init(hasher)
    LLVM.llvm_blake3_hasher_update(hasher, data, ctypes.c_size_t(len(data)))
    LLVM.llvm_blake3_hasher_finalize(hasher, digest, ctypes.c_size_t(8))
    return int.from_bytes(digest.raw, "little")


@cache
def packed(frame: Frame) -> bytes:
    return struct.pack("<QII", *frame)


@cache
def stack_id(frame: Frame) -> int:
    return llvm_hash(packed(frame))


def guid(name: str) -> int:
    return int.from_bytes(hashlib.md5(name.encode()).digest()[:8], "little")


class Unit:
    """The allocation calls in one file of IR."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.nodes = dict(re.findall(r"^(!\d+) = (.*)", text, re.M))
        self.attributes = dict(re.findall(r'^attributes (#\d+) = .*"memprof"="(\w+)"', text, re.M))

    def field(self, node: str, name: str) -> str:
        found = re.search(rf'[( ]{name}: "?([^",)]*)', self.nodes[node])
        return found[1] if found else ""

    def chain(self, location: str) -> Chain:
        scope = location
        while "!DISubprogram" not in self.nodes[scope]:
            scope = self.field(scope, "scope")
        offset = int(self.field(location, "line") or 0) - int(self.field(scope, "line") or 0)
        frame = (guid(self.field(scope, "linkageName") or self.field(scope, "name")),
                 offset & 0xffff, int(self.field(location, "column") or 0))
        caller = self.field(location, "inlinedAt")
        return (frame, *(self.chain(caller) if caller else ()))

    def cold_stacks(self, contexts: str) -> frozenset[tuple[int, ...]]:
        blocks = (self.nodes[block] for block in re.findall(r"!\d+", self.nodes[contexts]))
        stacks = (self.nodes[re.findall(r"!\d+", block)[0]]
                  for block in blocks if '!"cold"' in block)
        return frozenset(tuple(int(id) % 2**64 for id in re.findall(r"i64 (-?\d+)", stack))
                         for stack in stacks)

    def add_calls(self, calls: dict[Chain, Call]) -> None:
        allocation = r"(?:call|invoke) .*@_Zn[wa]m\w*\((.*(?:\n +to label.*)?)"
        for rest in re.findall(allocation, self.text):
            marks = dict(re.findall(r"!(dbg|memprof) (!\d+)", rest))
            group = re.search(r"#\d+", rest)
            if "dbg" in marks:
                # The linker keeps the first copy of an inline function, too.
                calls.setdefault(self.chain(marks["dbg"]), Call(
                    self.attributes.get(group[0], "") if group else "",
                    self.cold_stacks(marks["memprof"]) if "memprof" in marks else frozenset()))


def clang_verdict(stack: Chain, calls: dict[Chain, Call], deepest: int) -> str:
    """That of the call with the longest inline chain that the stack starts with."""
    call = next((calls[stack[:n]] for n in range(deepest, 0, -1) if stack[:n] in calls), None)
    if call and call.attribute == "cold":
        return "cold"
    ids = tuple(map(stack_id, stack))
    if call and any(ids[:n] in call.cold_stacks for n in range(1, len(ids) + 1)):
        return "cloning"
    # The inliner drops a call's contexts when it turns the call into an invoke.
    if call and call.attribute == "ambiguous" and not call.cold_stacks:
        return "forgotten"
    return "none"


def clang_rows(merged: Any, units: list[Path]) -> dict[Chain, Counter[str]]:
    calls: dict[Chain, Call] = {}
    matched: set[int] = set()
    for unit in units:
        Unit(unit.read_text()).add_calls(calls)
        log = unit.with_suffix(".log").read_text()
        matched.update(map(int, re.findall(r"MemProf cold context with id (\d+)", log)))
    deepest = max(map(len, calls))
    frames = [(int(f["guid"], 16), f["line_offset"], f["column"]) for f in merged["frames"]]
    rows: dict[Chain, Counter[str]] = defaultdict(Counter)
    for context in merged["contexts"]:
        stack = tuple(frames[index] for index in context["stack"])
        if context["class"] == "cold" and llvm_hash(b"".join(map(packed, stack))) in matched:
            real = next(n for n, index in enumerate(context["stack"], 1)
                        if not merged["frames"][index]["inline"])
            rows[stack[:real]][clang_verdict(stack, calls, deepest)] += context["TotalSize"]
    return rows


def main() -> int:
    hints, merged = (json.loads(Path(path).read_text()) for path in sys.argv[1:3])
    theirs = clang_rows(merged, [Path(path) for path in sys.argv[3:]])
    ours: dict[Chain, Counter[str]] = defaultdict(Counter)
    names = {}
    for call in hints["calls"]:
        frames = [call, *call["inlined_into"]]
        chain = tuple((guid(f["function"]), f["line_offset"], f["column"]) for f in frames)
        names[chain] = "{demangled:.80} at line {line}".format(**frames[-1]) if call["line"] else ""
        for part in call["parts"]:
            # The IR still tells such contexts apart; only LTO folds a recursion.
            is_recursive = "depth of a recursion" in part["reason"]
            ours[chain]["cloning" if is_recursive else part["verdict"]] += part["cold_bytes"]

    # By its attribute and its match info, clang too wants to clone for these.
    forgotten = sum(row["forgotten"] for row in theirs.values())
    for row in theirs.values():
        row["cloning"] += row.pop("forgotten", 0)

    # Bytes that have one verdict too few at a call have another too many: count them once.
    misses = []
    for chain in ours.keys() | theirs.keys():
        excess = [ours[chain][verdict] - theirs[chain][verdict] for verdict in ("cold", "cloning")]
        missed = max(sum(n for n in excess if n > 0), -sum(n for n in excess if n < 0))
        misses.append((missed, chain))
    total = sum(hints["cold_bytes"].values())
    agreed = total - sum(size for size, _ in misses)
    print(f"{agreed} of {total} cold bytes agree ({agreed / total:.2%}):", hints["cold_bytes"])
    print(f"  the inliner forgot the contexts of {forgotten} ({forgotten / total:.2%})")
    for size, chain in sorted(misses, reverse=True)[:10]:
        if size:
            print(f"  {size} differ: ours {dict(ours[chain])}, clang's {dict(theirs[chain])},",
                  names.get(chain, ""))
    return 0 if agreed >= 0.99 * total else 1


if __name__ == "__main__":
    sys.exit(main())
