"""Runs the commands of a Markdown page's `sh` blocks, in one shell: run_walkthrough.py PAGE."""
import re
import subprocess
import sys

with open(sys.argv[1], encoding="utf-8") as page:
    blocks = re.findall(r"^```sh\n(.*?)^```", page.read(), re.MULTILINE | re.DOTALL)
sys.exit(subprocess.call(["bash", "-euo", "pipefail", "-c", "".join(blocks)],
                         stderr=subprocess.STDOUT))
