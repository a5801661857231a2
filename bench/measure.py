"""Times whole processes, in turns, and prints Markdown tables. See bench/run."""
import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

LLVM = "llvm-profdata-22"


@dataclass
class Cost:
    seconds: float
    mebibytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s, {self.mebibytes:.0f} MiB"


@dataclass
class Job:
    """Our command, with targets either as ratios to a baseline's cost or absolute."""
    name: str
    command: list[str]
    baseline: list[str]
    rounds: int
    time_ratio: float = float("inf")
    memory_ratio: float = float("inf")
    seconds: float = float("inf")
    mebibytes: float = float("inf")
    piped: bool = False


def run(command: list[str], piped: bool) -> float:
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.DEVNULL,
                          stdout=subprocess.PIPE if piped else subprocess.DEVNULL) as child:
        while child.stdout and os.read(child.stdout.fileno(), 1 << 20):
            pass
    if child.returncode:
        sys.exit(f"exit status {child.returncode}: {' '.join(command[:6])}")
    return time.perf_counter() - start


def costs(commands: list[list[str]], rounds: int, piped: bool) -> list[Cost]:
    """A first run under GNU time gives the peak memory and warms the caches."""
    peaks = []
    for command in commands:
        run(["/usr/bin/time", "--format=%M", "--output=peak", *command], piped)
        peaks.append(int(Path("peak").read_text()) / 1024)
    times = [[run(command, piped) for command in commands] for _ in range(rounds)]
    return [Cost(statistics.median(column), peak) for column, peak in zip(zip(*times), peaks)]


def words(verb: str, workload: str, *inputs: str) -> list[str]:
    ending = {"show": ["--memory"], "merge": ["-o", "out"]}.get(verb, [])
    return [verb, *(inputs or [f"{workload}/run.raw"]),
            f"--profiled-binary={workload}/app", *ending]


def rival_jobs(tool: str) -> list[Job]:
    def job(name: str, rounds: int, speedup: float, share: float, *inputs: str) -> Job:
        workload, verb = name.split("-")
        arguments = words(verb, workload, *inputs)
        # llvm-profdata keeps one input for each thread, and drops the rest.
        threads = ["-j", str(len(inputs))] if inputs else []
        return Job(name, [tool, *arguments], [LLVM, *arguments, *threads], rounds,
                   1 / speedup, share, piped=name == "gtest-show")
    fleet = sorted(str(path) for path in Path("fleet/runs").iterdir())
    return [job("tiny-show", 31, 8, 1 / 4), job("gtest-show", 7, 4, 1 / 2),
            job("gtest-merge", 7, 3, 1 / 2), job("json-show", 1, 25, 1 / 10),
            job("json-merge", 3, 10, 1 / 2), job("fleet-merge", 3, 20, 1 / 10, *fleet)]


def scale_jobs(tool: str) -> list[Job]:
    def ours(verb: str, workload: str, *inputs: str) -> list[str]:
        return [tool, *words(verb, workload, *inputs)]
    return [
        Job("million-merge", ours("merge", "json", "json/million.raw"), ours("merge", "json"), 3,
            time_ratio=15, mebibytes=1536),
        Job("tenfold-merge", ours("merge", "fleet", "fleet/tenfold"),
            ours("merge", "fleet", "fleet/runs"), 5, time_ratio=11, memory_ratio=1.5),
        Job("one-function", [tool, "show", "million.indexed", "--function=main"], [], 15,
            seconds=0.02, mebibytes=30),
        Job("json-top", ours("top", "json"), [], 5, seconds=1),
        Job("json-diff", ours("diff", "json", "json/run.raw", "json/other.raw"), [], 5, seconds=1),
        Job("json-pprof", [*ours("export", "json"), "--format=pprof", "-o", "out"], [], 5,
            seconds=1),
        Job("binary-path", [tool, "show", "tiny/run.raw", "--binary-path=haystack"], [], 5,
            seconds=1),
    ]


def prepare(tool: str, job: Job) -> None:
    if job.name == "one-function":
        run([tool, "merge", "json/million.raw", "-o", "million.indexed"], False)
    if job.name == "binary-path" and not Path("haystack/app").exists():
        for number in range(10000):
            folder = Path("haystack", str(number % 100))
            folder.mkdir(parents=True, exist_ok=True)
            shutil.copy("/bin/true", folder / str(number))
        shutil.copy("tiny/app", "haystack")


def measure(job: Job) -> tuple[str, bool]:
    """A row of a table, and whether the job met its targets."""
    ours, *others = costs([job.command, job.baseline][:1 + bool(job.baseline)],
                          job.rounds, job.piped)
    met = ours.seconds < job.seconds and ours.mebibytes < job.mebibytes
    if not others:
        return f"| {job.name} | {ours} | | | |", met
    time_ratio = ours.seconds / others[0].seconds
    memory_ratio = ours.mebibytes / others[0].mebibytes
    speed = f"{1 / time_ratio:.1f}x faster" if time_ratio < 1 else f"{time_ratio:.1f}x as long"
    return (f"| {job.name} | {ours} | {others[0]} | {speed} | {memory_ratio:.2f} |",
            met and time_ratio <= job.time_ratio and memory_ratio <= job.memory_ratio)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    parser.add_argument("workloads")
    parser.add_argument("jobs", nargs="*")
    arguments = parser.parse_args()
    tool = os.path.abspath(arguments.tool)
    os.chdir(arguments.workloads)
    tables = {LLVM: rival_jobs(tool), "Smaller job": scale_jobs(tool)}
    names = [job.name for jobs in tables.values() for job in jobs]
    if not set(arguments.jobs) <= set(names):
        parser.error(f"the jobs are {', '.join(names)}")

    missed = []
    for baseline, jobs in tables.items():
        print(f"\n| Job | memprof-dump | {baseline} | Time | Memory ratio |\n|---|---|---|---|---|")
        for job in jobs:
            if job.name in (arguments.jobs or names):
                prepare(tool, job)
                row, met = measure(job)
                print(row, flush=True)
                missed += [] if met else [job.name]
    print(f"\nShort of target: {', '.join(missed)}" if missed else "\nAll targets met")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
