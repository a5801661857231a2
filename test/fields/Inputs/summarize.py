"""Prints `fields --format=json` as sorted lines, and fails unless every byte is listed once.

A type is `NAME SIZE BYTES [overhead]: PATH@OFFSET+SIZE=ACCESSES[s] ...`; s means shared.
"""
import json
import re
import sys

found = json.load(sys.stdin)
assert sum(each["bytes"] for each in found["types"]) == found["typed_bytes"]
assert sum(each["bytes"] for each in found["untyped"]) == found["untyped_bytes"]
lines = []
for each in found["types"]:
    assert sum(site["bytes"] for site in each["sites"]) == each["bytes"]
    fields = " ".join("{path}@{offset}+{size}={accesses}".format(**field) + "s" * field["shared"]
                      for field in each["fields"])
    name = re.sub("__1::|__cxx11::", "", each["name"])
    lines.append(f"{name} {each['size']} {each['bytes']}{' overhead' * each['overhead']}: {fields}")
for group in found["untyped"]:
    lines += [f"~{group['reason']} {site['name']} {site['bytes']} {site['detail'] or ''}".strip()
              for site in group["sites"] if site["name"].endswith(")")]
print(*sorted(lines), sep="\n")
