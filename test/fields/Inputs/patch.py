"""Edits the debug info of a program with one unit, in place.

patch.py APP standard-attribute: renumbers DW_AT_LLVM_alloc_type into DWARF 6's range.
patch.py APP NAME TARGET: makes the type of the entry NAME the entry TARGET, or a 0x offset.
"""
import re
import struct
import subprocess
import sys

path = sys.argv[1]
with open(path, "rb") as file:
    data = bytearray(file.read())


def section(name):
    table = subprocess.check_output(["llvm-readelf", "-SW", path], text=True)
    return int(re.search(name + r" +PROGBITS +\w+ (\w+)", table)[1], 16)


def entry(name):
    text = subprocess.check_output(["llvm-dwarfdump", "--name", name, path], text=True)
    kind = re.search(r"DW_AT_type\t\((0x\w+)", text)
    return int(re.search(r"^(0x\w+):", text, re.MULTILINE)[1], 16), kind and int(kind[1], 16)


if sys.argv[2] == "standard-attribute":
    at = data.index(b"\x8e\x7c\x13", section(".debug_abbrev"))
    data[at:at + 2] = b"\x97\x01"
else:
    offset, old = entry(sys.argv[2])
    new = int(sys.argv[3], 16) if sys.argv[3].startswith("0x") else entry(sys.argv[3])[0]
    at = data.index(struct.pack("<I", old), section(".debug_info") + offset)
    data[at:at + 4] = struct.pack("<I", new)
with open(path, "wb") as file:
    file.write(data)
