"""Checks a JSON export on standard input, and prints it a context to a line, largest first.

Given the output of `show --raw`, also checks that no byte or allocation went missing.
"""
import json
import os
import sys

import yaml

document = json.loads(sys.stdin.buffer.read().decode("utf-8"))
assert (document["format"], document["version"]) == ("memprof-dump", 1)
contexts = document["contexts"]
for metric, field in ("bytes", "TotalSize"), ("count", "AllocCount"):
    total = sum(context[field] for context in contexts) + document["filtered_out"][metric]
    assert total == document["total"][metric], (metric, total)
    for path in sys.argv[1:]:
        with open(path) as raw:
            blocks = [block for dump in yaml.safe_load(raw)["MemprofRaw"] for block in dump["MIBs"]]
        assert total == sum(block[field] for block in blocks), (field, total)

for context in sorted(contexts, key=lambda context: -context["TotalSize"]):
    frames = [document["frames"][index] for index in context.pop("stack")]
    print(context["TotalSize"], " < ".join(
        "{demangled!a}{0} {1}:{line} {module}".format(
            " inline" * frame["inline"], os.path.basename(frame["file"] or "?"), **frame)
        for frame in frames))
    print(" ", json.dumps(context))
