"""Times whole processes, in turns, and prints Markdown tables. See bench/run."""
import argparse
import os
import statistics
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from inputs import LLVM, prepare

# They need a download of 500 MB, so they run only when they are named.
OPTIONAL = {"plain-merge", "zlib-merge"}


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
    def job(name: str, rounds: int, speedup: float, share: float, *arguments: str) -> Job:
        workload, verb = name.split("-")
        given = list(arguments) or words(verb, workload)
        # llvm-profdata keeps one input for each thread, and drops the rest.
        threads = ["-j", str(len(fleet))] if workload == "fleet" else []
        # show writes into a pipe, since the null device would never read the bytes.
        return Job(name, [tool, *given], [LLVM, *given, *threads], rounds,
                   1 / speedup, share, piped=verb == "show")
    fleet = sorted(str(path) for path in Path("fleet/runs").iterdir())
    large = "merge", "large/run.raw", "-o", "out"
    return [job("tiny-show", 31, 10, 1 / 6), job("gtest-show", 7, 5, 1 / 3),
            job("gtest-merge", 7, 10, 1 / 3), job("json-show", 1, 4, 1 / 15),
            job("json-merge", 3, 25, 1 / 3),
            job("fleet-merge", 3, 20, 1 / 10, *words("merge", "fleet", *fleet)),
            job("yaml-merge", 3, 4, 1 / 10, "merge", "forms/records.yaml", "-o", "out"),
            job("plain-merge", 3, 10, 1 / 4, *large, "--profiled-binary=large/plain"),
            job("zlib-merge", 3, 6, 1 / 3, *large, "--profiled-binary=large/zlib")]


def scale_jobs(tool: str) -> list[Job]:
    def ours(verb: str, workload: str, *inputs: str) -> list[str]:
        return [tool, *words(verb, workload, *inputs)]

    def merge(path: str) -> list[str]:
        return [tool, "merge", path, "-o", "out"]

    def moved(count: int) -> list[str]:
        return [tool, "hints", f"moved/{count}", f"--target=moved/{count}.bc", *cold]

    def alone(name: str, command: list[str], seconds: float = 1) -> Job:
        return Job(name, command, [], 5, seconds=seconds)
    cold = ["--memprof-ave-lifetime-cold-threshold=0",
            "--memprof-lifetime-access-density-cold-threshold=20"]
    return [
        Job("million-merge", ours("merge", "json", "json/million.raw"), ours("merge", "json"), 3,
            time_ratio=15, seconds=1.2, mebibytes=500),
        Job("indexed-merge", merge("forms/million.indexed"), [], 3, seconds=2),
        Job("tenfold-merge", ours("merge", "fleet", "fleet/tenfold"),
            ours("merge", "fleet", "fleet/runs"), 5, time_ratio=11, memory_ratio=1.5),
        Job("many-libraries", merge("libraries/10000"), merge("libraries/1000"), 5, time_ratio=13),
        Job("moved-calls", moved(16000), moved(2000), 5, time_ratio=12),
        Job("many-builds", merge("builds"), [], 3, mebibytes=100),
        Job("gsym-top", [tool, "top", "gtest/run.raw", "--gsym=forms/gtest.gsym"],
            ours("top", "gtest"), 11, time_ratio=1),
        Job("gtest-fields", ours("fields", "histograms"), ours("top", "histograms"), 5,
            seconds=1, memory_ratio=2),
        Job("one-function", [tool, "show", "forms/million.indexed", "--function=main"], [], 15,
            seconds=0.02, mebibytes=30),
        alone("gtest-hints", [*ours("hints", "gtest"), "--target=gtest/app", *cold]),
        alone("gtest-list", ours("list", "gtest", ".", "gtest/run.raw")),
        alone("gtest-assemble", [tool, "assemble", "forms/raw.yaml", "-o", "out"]),
        alone("json-top", ours("top", "json")),
        alone("json-contexts", [*ours("top", "json"), "--by=context", "--rows=0"], 2),
        alone("json-diff", ours("diff", "json", "json/run.raw", "json/other.raw")),
        alone("json-pprof", [*ours("export", "json"), "--format=pprof", "-o", "out"]),
        alone("json-html", [*ours("export", "json"), "--format=html", "-o", "out"], 2),
        alone("binary-path", [tool, "show", "tiny/run.raw", "--binary-path=haystack"]),
    ]


def two_digits(ratio: float) -> str:
    """Repeated runs differ by more than a third digit would say: 7.4, 25, 130."""
    return f"{float(f'{ratio:.2g}'):g}"


def measure(job: Job) -> tuple[str, bool]:
    """A row of a table, and whether the job met its targets."""
    ours, *others = costs([job.command, job.baseline][:1 + bool(job.baseline)],
                          job.rounds, job.piped)
    met = ours.seconds < job.seconds and ours.mebibytes < job.mebibytes
    if not others:
        return f"| {job.name} | {ours} | | | |", met
    time_ratio = ours.seconds / others[0].seconds
    memory_ratio = ours.mebibytes / others[0].mebibytes
    speed = (f"{two_digits(1 / time_ratio)}x faster" if time_ratio < 1
             else f"{two_digits(time_ratio)}x as long")
    return (f"| {job.name} | {ours} | {others[0]} | {speed} | {two_digits(memory_ratio)} |",
            met and time_ratio <= job.time_ratio and memory_ratio <= job.memory_ratio)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tool")
    parser.add_argument("workloads")
    parser.add_argument("jobs", nargs="*")
    arguments = parser.parse_args()
    tool = os.path.abspath(arguments.tool)
    os.chdir(arguments.workloads)
    tables = {LLVM: rival_jobs(tool), "Compared with": scale_jobs(tool)}
    names = [job.name for jobs in tables.values() for job in jobs]
    if not set(arguments.jobs) <= set(names):
        parser.error(f"the jobs are {', '.join(names)}")

    missed = []
    for baseline, jobs in tables.items():
        print(f"\n| Job | memprof-dump | {baseline} | Time | Memory ratio |\n|---|---|---|---|---|")
        for job in jobs:
            if job.name in (arguments.jobs or set(names) - OPTIONAL):
                prepare(tool, job.command)
                row, met = measure(job)
                print(row, flush=True)
                missed += [] if met else [job.name]
    print(f"\nShort of target: {', '.join(missed)}" if missed else "\nAll targets met")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main())
