"""Prints the JSON export, from standard input, as one sorted line for each context.

    [INLINED@FILE:LINE] FUNCTION@FILE:LINE FUNCTION_WITHOUT_LINE ... = COUNT BYTES
"""
import json
import os
import sys


def frame_text(frame):
    text = frame["name"]
    if frame.get("line"):
        text += f"@{os.path.basename(frame['file'])}:{frame['line']}"
    return f"[{text}]" if frame["inline"] else text


profile = json.load(sys.stdin)
frames = [frame_text(frame) for frame in profile["frames"]]
for words in sorted([*(frames[index] for index in context["stack"]), "=",
                     str(context["AllocCount"]), str(context["TotalSize"])]
                    for context in profile["contexts"]):
    print(*words)
