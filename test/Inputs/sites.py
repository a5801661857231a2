"""Prints a symbolized profile's YAML, from standard input, as one sorted line for each site.

    OWNER: alloc [INLINED:LINE_OFFSET:COLUMN] FUNCTION:LINE_OFFSET:COLUMN ... = VALUE ...
    OWNER: call FUNCTION:LINE_OFFSET:COLUMN [-> CALLEE ...]

The arguments name the fields to print (default: AllocCount TotalSize); one that is absent
prints as '-'. A GUID prints as its name if the text gives one, or if it is a function of app.s
or a single letter.
"""
import hashlib
import re
import string
import sys

import yaml

RECORDS = "HeapProfileRecords"
KNOWN = ["main", "_Z4makev", "_Z5innerv", "_Z5outerv", *string.ascii_lowercase]


def guid_of(name):
    return int.from_bytes(hashlib.md5(name.encode()).digest()[:8], "little")


def dumped_calls(record):
    """A dump does not separate its call sites, but each ends at a frame that is not inlined."""
    frames = []
    for (frame,) in record.get("CallSites", []):
        frames.append(frame)
        if not frame["Inline"]:
            yield {"Frames": frames}
            frames = []


def lines_of(text, fields):
    known = KNOWN + re.findall(r"(?:SymbolName:|\S #) (\S+)$", text, re.MULTILINE)
    names = {guid_of(name): name for name in known}

    def name_of(guid):
        return names.get(guid, hex(guid))

    def frame_text(frame):
        place = f"{name_of(frame['Function'])}:{frame['LineOffset']}:{frame['Column']}"
        return f"[{place}]" if frame.get("Inline") or frame.get("IsInlineFrame") else place

    *_, document = yaml.load_all(text, yaml.CSafeLoader)
    is_dump = "MemprofProfile" in document
    records = document["MemprofProfile"]["Records"] if is_dump else document.get(RECORDS)
    for record in records or []:
        owner = name_of(record["FunctionGUID" if is_dump else "GUID"]) + ":"
        for site in record.get("AllocSites", []):
            values = [(site["MemInfoBlock"] or {}).get(field, "-") for field in fields]
            yield [owner, "alloc", *map(frame_text, site["Callstack"]), "=", *map(str, values)]
        for site in dumped_calls(record) if is_dump else record.get("CallSites", []):
            callees = sorted(map(name_of, site.get("CalleeGuids", [])))
            yield [owner, "call", *map(frame_text, site["Frames"]), *(callees and ["->"]), *callees]


for words in sorted(lines_of(sys.stdin.read(), sys.argv[1:] or ["AllocCount", "TotalSize"])):
    print(*words)
