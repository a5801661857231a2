"""interrupt.py group|process COMMAND...: sends SIGINT once the command says "ready"."""
import os
import signal
import subprocess
import sys

signal.signal(signal.SIGINT, signal.default_int_handler)
with subprocess.Popen(sys.argv[2:], stdout=subprocess.PIPE, text=True,
                      start_new_session=True) as command:
    assert command.stdout.readline() == "ready\n"
    (os.killpg if sys.argv[1] == "group" else os.kill)(command.pid, signal.SIGINT)
    print(command.stdout.read(), end="")
print("status", command.returncode)
