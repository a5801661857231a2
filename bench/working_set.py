"""usage: working_set.py TOOL. See bench/run.

Prints how much heap the TOML workload touches while it answers queries, when
built without and with hints. Both builds link jemalloc.
"""
import ctypes
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "toml-driver.cpp"
COMPILER = ("clang++-22", "-O2", "-std=c++17")
# The packages, the rounds of queries, and the milliseconds between rounds.
ARGUMENTS = ("3000", "200", "10")
RUNS = 5
# Several rounds of the queries, each of which touches all that it uses.
WINDOW_SECONDS = 0.4
PR_SET_THP_DISABLE = 41


def run(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def build(tool: str, home: Path) -> None:
    profile = home / "profile"
    run(*COMPILER, *run(tool, "flags", "profile").split(), SOURCE, "-o", home / "instrumented")
    run(tool, "record", "--quiet", "-o", home / "run", "--", home / "instrumented", *ARGUMENTS)
    run(tool, "merge", "--quiet", home / "run", "--list-under-callers", "-o", profile)
    use = run(tool, "flags", "use", profile, "--allocator=jemalloc",
              "--memprof-ave-lifetime-cold-threshold=1",
              "--memprof-lifetime-access-density-cold-threshold=0.5")
    run(*COMPILER, SOURCE, "-ljemalloc", "-o", home / "plain")
    run(*COMPILER, *use.split(), SOURCE, "-o", home / "hinted")


def heap_kib(smaps: str, figure: str) -> int:
    """Sums a figure over the mappings that are neither files nor the stack."""
    total, is_heap = 0, False
    for words in map(str.split, smaps.splitlines()):
        if not words[0].endswith(":"):
            is_heap = words[5:] in ([], ["[heap]"])
        elif is_heap and words[0] == figure + ":":
            total += int(words[1])
    return total


def measure(program: Path) -> tuple[int, int]:
    """The KiB of heap that are resident, and those that the loop touches."""
    with subprocess.Popen([program, *ARGUMENTS], stdout=subprocess.DEVNULL) as child:
        entry = Path(f"/proc/{child.pid}")
        # It first sleeps at the end of its first round.
        while (entry / "stat").read_text().split()[2] not in "SZ":
            time.sleep(0.005)
        # Forgets which pages were used; 4 also flushes the TLB, which would hide uses.
        for request in "14":
            (entry / "clear_refs").write_text(request)
        time.sleep(WINDOW_SECONDS)
        smaps = (entry / "smaps").read_text()
        if child.poll() is not None:
            sys.exit(f"{program} ended before it was measured")
    return heap_kib(smaps, "Rss"), heap_kib(smaps, "Referenced")


def main(tool: str) -> None:
    # One touch of a huge page would count as 2 MiB.
    ctypes.CDLL(None).prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory() as directory:
        home = Path(directory)
        build(tool, home)
        print("| Build | Resident heap | Touched by the queries |\n|---|---:|---:|")
        for title, name in (("Without hints", "plain"), ("With hints", "hinted")):
            runs = [measure(home / name) for _ in range(RUNS)]
            resident, touched = (statistics.median(column) for column in zip(*runs))
            print(f"| {title} | {resident} KiB | {touched} KiB |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
