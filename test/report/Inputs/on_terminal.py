"""Runs a command on a terminal, checks that it fits, and prints what it showed.

Usage: on_terminal.py COLUMNS COMMAND...   Escape characters are printed as ESC.
"""
import fcntl
import os
import re
import struct
import subprocess
import sys
import termios
import unicodedata

columns = int(sys.argv[1])
ours, theirs = os.openpty()
fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
environment = {name: value for name, value in os.environ.items() if name != "COLUMNS"}
child = subprocess.Popen(sys.argv[2:], stdout=theirs, env={**environment, "TERM": "xterm"})
os.close(theirs)
shown = b""
try:
    while chunk := os.read(ours, 65536):
        shown += chunk
except OSError:  # Linux ends a closed terminal with EIO.
    pass

text = shown.decode().replace("\r\n", "\n")
for line in re.sub("\x1b\\[\\d+m", "", text).splitlines():
    width = sum(1 + (unicodedata.east_asian_width(char) in "WF") for char in line)
    assert width <= columns, f"{width} columns: {line}"
sys.stdout.buffer.write(text.replace("\x1b", "ESC").encode())
sys.exit(child.wait())
