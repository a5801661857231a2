"""Prints the JSON of `hints` as one line for each call with debug info, sorted."""
import json
import sys

hints = json.load(sys.stdin)
assert sum(hints["cold_bytes"].values()) == sum(call["cold_bytes"] for call in hints["calls"])
for line in sorted(
        f"{call['demangled']} {call['verdict']} {call['cold_bytes']}" + "".join(
            f" at {part['at']['demangled']}+{part['at']['line_offset']}" if "at" in part else ""
            for part in call["parts"])
        + " unchecked" * any(part["unchecked"] for part in call["parts"])
        for call in hints["calls"] if call["column"]):
    print(line)
