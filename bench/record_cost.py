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


def holders(folded: str) -> collections.Counter[str]:
    """The bytes of folded stacks, by their innermost function that is no plumbing."""
    held: collections.Counter[str] = collections.Counter()
    for line in folded.splitlines():
        stack, size = line.rsplit(" ", 1)
        if int(size):
            names = (base_name(frame) for frame in reversed(stack.split(";")))
            held[next((name for name in names if not PLUMBING.search(name)), "")] += int(size)
    return held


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

    found = holders(output(tool, "export", "--quiet", "--format=folded", "--metric=peak",
                           "out/run"))
    output("heaptrack_print", "--flamegraph-cost-type=peak", "--print-flamegraph=out/folded",
           "-p0", "-a0", "-T0", str(next(Path("out").glob("heaptrack.*"))))
    wanted = holders(Path("out/folded").read_text())
    # What has no such function is the C++ library's pool for exceptions.
    top = [{each for each, _ in (held - collections.Counter({"": held[""]})).most_common(5)}
           for held in (found, wanted)]
    error = found.total() / wanted.total() - 1
    print(f"| {name} | {shallow:.2f} s | {deep:.2f} s | {ours:.2f} s | {ours / deep:.2f} "
          f"| {theirs:.2f} s | {found.total():,} | {wanted.total():,} ({error:+.2%}) "
          f"| {len(top[0] & top[1])} of {len(top[1])} |", flush=True)
    if top[0] != top[1]:
        print(f"{found.most_common(6)}\n{wanted.most_common(6)}", file=sys.stderr)
    # The peak of several threads depends on how they are scheduled.
    return ours <= 1.25 * deep and (
        name == "threads" or (ours < theirs and abs(error) <= 0.02 and top[0] == top[1]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool", type=os.path.abspath)
    parser.add_argument("workloads", type=Path)
    parser.add_argument("--scale", type=int, default=10, help="the length of the runs")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    (options.workloads / "record").mkdir(parents=True, exist_ok=True)
    os.chdir(options.workloads / "record")
    print("| Workload | Alone, 30 frames | Alone, 255 frames | `record` | Ratio | heaptrack "
          "| Peak | heaptrack's peak | Same holders |\n" + "|---" * 9 + "|")
    runs = {"json": [1, 200 * options.scale], "duktape": [1, 40 * options.scale],
            "threads": [4, 100_000 * options.scale]}
    met = [measure(options.tool, name, [str(word) for word in words], options.rounds)
           for name, words in runs.items()]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
