"""Compares `record` with heaptrack and with the instrumented program alone. See bench/run."""
import argparse
import collections
import os
import re
import resource
import shutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
DUKTAPE = "/usr/share/duktape"
BUILDS = {
    "json": ["clang++-22", "-std=c++20", f"{HERE}/json-driver.cpp"],
    "duktape": ["clang-22", f"-I{DUKTAPE}", f"{DUKTAPE}/duktape.c", f"{HERE}/script-driver.c",
                "-lm"],
    "threads": ["clang++-22", "-std=c++20", f"{HERE}/thread-driver.cpp"],
}
# The two tools name the allocator's and the containers' own functions differently.
PLUMBING = re.compile(r"alloc|^_|^operator|construct|^$")
# heaptrack loads libstdc++ into a C program, and counts the pool that it allocates.
EXCEPTION_POOL = 72704


def output(*command: str) -> str:
    return subprocess.run(command, check=True, text=True, stdout=subprocess.PIPE).stdout


def build(tool: str, name: str) -> None:
    """The plain program has the same frames, for heaptrack."""
    flags = output(tool, "flags", "profile").split()
    plain = [flag for flag in flags if flag != "-fmemory-profile"]
    for program, chosen in ((name, flags), (f"{name}-plain", plain)):
        if not Path(program).exists():
            output(*BUILDS[name], "-O2", "-w", *chosen, "-g", "-o", program)


def cpu_seconds(command: list[str]) -> float:
    """User and system time of the command and all its children."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def base_name(frame: str) -> str:
    """Without the file, scope, template arguments, parameters and return type."""
    count = 1
    while count:
        frame, count = re.subn(r"<[^<>]*>|\([^()]*\)|\[[^][]*\]", "", frame)
    return re.sub(r"( const| &+)+$", "", frame.strip()).split("::")[-1].split(" ")[-1]


def largest_holders(stacks: list[tuple[list[str], float]]) -> set[str]:
    """A stack's holder is its innermost function that is no plumbing. It needs symbols."""
    held: collections.Counter[str] = collections.Counter()
    for frames, size in stacks:
        if size and "0x" not in frames[0]:
            names = (base_name(frame) for frame in frames)
            held[next((name for name in names if not PLUMBING.search(name)), "")] += int(size)
    return {name for name, _ in held.most_common(5)}


def our_peak(tool: str) -> tuple[int, set[str]]:
    lines = output(tool, "export", "--quiet", "--format=folded", "--metric=peak", "out/run")
    rows = [line.rsplit(" ", 1) for line in lines.splitlines()]
    return (sum(int(size) for _, size in rows),
            largest_holders([(stack.split(";")[::-1], int(size)) for stack, size in rows]))


def heaptrack_peak() -> tuple[int, set[str]]:
    """Its folded stacks have exact sizes, but only its text has inlined frames in order."""
    text = output("heaptrack_print", "--flamegraph-cost-type=peak", "--print-flamegraph=out/folded",
                  "-a0", "-T0", "-m0", "-n100000", str(next(Path("out").glob("heaptrack.*"))))
    total = sum(int(line.split()[-1]) for line in Path("out/folded").read_text().splitlines())
    stacks = [([line.strip() for line in body.splitlines() if not re.match(r" *(at|in) ", line)],
               float(size) * 1000 ** "BKMG".index(unit))
              for size, unit, body in re.findall(
                  r"^([\d.]+)([BKMG]) peak memory consumed over \d+ calls from\n(.*?)\n\n",
                  text, re.M | re.S)]
    return total, largest_holders(stacks)


def measure(tool: str, name: str, arguments: list[str], rounds: int) -> bool:
    build(tool, name)
    alone = "MEMPROF_OPTIONS=log_path=out/alone:malloc_context_size="
    commands = [["env", alone + "30", f"./{name}"], ["env", alone + "255", f"./{name}"],
                [tool, "record", "-o", "out/run", "--", f"./{name}"],
                ["heaptrack", "-o", "out/heaptrack", f"./{name}-plain"]]
    times = []
    for _ in range(rounds):
        shutil.rmtree("out", ignore_errors=True)
        os.mkdir("out")
        times.append([cpu_seconds(command + arguments) for command in commands])
    shallow, deep, ours, theirs = (min(column) for column in zip(*times))

    peak, found = our_peak(tool)
    their_peak, wanted = heaptrack_peak()
    if name == "duktape":
        their_peak -= EXCEPTION_POOL
    error = peak / their_peak - 1
    print(f"| {name} | {shallow:.2f} s | {deep:.2f} s | {ours:.2f} s | {ours / deep:.2f} "
          f"| {theirs:.2f} s | {peak:,} | {their_peak:,} ({error:+.2%}) "
          f"| {len(found & wanted)} of {len(wanted)} |", flush=True)
    if found != wanted:
        print(f"The holders differ: {sorted(found)} and {sorted(wanted)}", file=sys.stderr)
    # The peak of several threads depends on how they are scheduled.
    return ours <= 1.25 * deep and (
        name == "threads" or (ours < theirs and abs(error) <= 0.02 and found == wanted))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=lambda path: os.path.abspath(path))
    parser.add_argument("workloads", type=Path)
    parser.add_argument("--scale", type=int, default=10, help="the length of the runs")
    parser.add_argument("--rounds", type=int, default=9)
    options = parser.parse_args()
    (options.workloads / "record").mkdir(parents=True, exist_ok=True)
    os.chdir(options.workloads / "record")
    print("| Workload | Alone, 30 frames | Alone, 255 frames | `record` | Ratio | heaptrack "
          "| Peak | heaptrack's peak | Same holders |\n" + "|---" * 9 + "|")
    runs = {"json": [1, 100 * options.scale], "duktape": [1, 300 * options.scale],
            "threads": [4, 200_000 * options.scale]}
    met = [measure(options.tool, name, [str(word) for word in words], options.rounds)
           for name, words in runs.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
