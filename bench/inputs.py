"""The inputs that are derived from the workloads, each made when a job first names it."""
import random
import re
import shutil
import subprocess
from pathlib import Path
from typing import Callable

LLVM = "llvm-profdata-22"
LIBRARY_ID = "5eed" * 8


def output(*words: str | Path, text: str = "", cwd: Path | None = None) -> str:
    return subprocess.run(words, input=text, cwd=cwd, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def build_id(binary: str | Path) -> str:
    return str(re.findall(r"Build ID: (\w+)", output("llvm-readelf-22", "-n", binary))[0])


def renumber(source: str | Path, old_id: str, number: int, copy: Path) -> str:
    """Copies a binary or a profile with another build id, which it returns."""
    new_id = f"{number:08x}{old_id[8:]}"
    content = Path(source).read_bytes()
    copy.write_bytes(content.replace(bytes.fromhex(old_id), bytes.fromhex(new_id)))
    return new_id


def assemble(tool: str, segments: list[tuple[str, int]], size: int, stacks: list[list[int]],
             profile: Path) -> None:
    """A raw profile with one allocation for each stack. A segment is a build id and its bias."""
    lines = ["MemprofRaw:", "- Segments:"]
    lines += [f"  - {{BuildId: '{name}', Start: {bias}, End: {bias + size}, Offset: {bias}}}"
              for name, bias in segments]
    lines += ["  MIBs:"] + [f"  - {{StackId: {number}, AllocCount: 1, TotalSize: 64}}"
                            for number in range(len(stacks))]
    lines += ["  Stacks:"] + [f"  - {{StackId: {number}, PCs: {stack}}}"
                              for number, stack in enumerate(stacks)]
    output(tool, "assemble", "-", "-o", profile, text="\n".join(lines))


def code_addresses(binary: str | Path) -> list[int]:
    """The middle of each function."""
    symbols = re.findall(r"^(\w+) (\w+) [TtW] ", output("llvm-nm-22", "-S", binary), re.M)
    return [int(start, 16) + int(size, 16) // 2 for start, size in symbols if int(size, 16)]


def make_haystack(tool: str, home: Path) -> None:
    for number in range(10000):
        folder = home / str(number % 100)
        folder.mkdir(exist_ok=True)
        shutil.copy("/bin/true", folder / str(number))
    shutil.copy("tiny/app", home)


def make_builds(tool: str, home: Path) -> None:
    old_id = build_id("fleet/app")
    for number in range(100):
        renumber("fleet/app", old_id, number, home / f"app{number}")
        renumber("fleet/runs/1.raw", old_id, number, home / f"{number}.raw")


def make_libraries(tool: str, home: Path) -> None:
    model = home / "model"
    output("clang-22", "-g", "-shared", "-nostdlib", f"-Wl,--build-id=0x{LIBRARY_ID}", "-xc", "-",
           "-o", model, text="void *make(void) { return 0; }")
    address, = code_addresses(model)
    for count in 1000, 10000:
        folder = home / str(count)
        folder.mkdir()
        segments = [(renumber(model, LIBRARY_ID, number, folder / f"lib{number}.so"), number << 20)
                    for number in range(1, count + 1)]
        assemble(tool, segments, 1 << 20, [[bias + address] for _, bias in segments],
                 folder / "run.raw")


def make_large(tool: str, home: Path) -> None:
    """Debian's debug file of ceph-osd, as it is shipped and expanded, with a made-up profile."""
    root, bias = home / "root", 1 << 40
    output("apt-get", "download", "ceph-osd-dbg", cwd=home)
    package, = home.glob("*.deb")
    output("dpkg-deb", "-x", package, root)
    package.unlink()
    max(root.rglob("*.debug"), key=lambda path: path.stat().st_size).rename(home / "zlib")
    shutil.rmtree(root)
    output("llvm-objcopy-22", "--decompress-debug-sections", home / "zlib", home / "plain")
    chance = random.Random(1)
    calls = [bias + address for address in chance.choices(code_addresses(home / "zlib"), k=20000)]
    assemble(tool, [(build_id(home / "zlib"), bias)], 1 << 30,
             [chance.choices(calls, k=12) for _ in range(10000)], home / "run.raw")


def make_forms(tool: str, home: Path) -> None:
    output(tool, "merge", "--quiet", "json/million.raw", "-o", home / "million.indexed")
    output(LLVM, "merge", "gtest/run.raw", "--profiled-binary=gtest/app", "-o", home / "indexed")
    output(LLVM, "show", "--memory", home / "indexed", "-o", home / "records.yaml")
    output(tool, "show", "--raw", "gtest/run.raw", "-o", home / "raw.yaml")
    output(tool, "gsym", "--quiet", "gtest/app", "-o", home / "gtest.gsym")


def make_moved(tool: str, home: Path) -> None:
    """A function with many allocation calls, and a new build in which all of them have moved."""
    flags = output(tool, "flags", "profile").split()
    for count in 2000, 16000:
        def source(indent: str) -> str:
            calls = "".join(f"{indent}Sink = new char[{size}];\n" for size in range(1, count + 1))
            return f"char *volatile Sink;\nint main() {{\n{calls}}}"
        output("clang++-22", *flags, "-xc++", "-", "-o", "app", text=source(""), cwd=home)
        output(tool, "record", "--quiet", "-o", str(count), "--", "./app", cwd=home)
        output("clang++-22", "-g", "-c", "-emit-llvm", "-xc++", "-", "-o", f"{count}.bc",
               text=source(" "), cwd=home)


MAKERS: dict[str, Callable[[str, Path], None]] = {
    "haystack": make_haystack, "builds": make_builds, "libraries": make_libraries,
    "large": make_large, "forms": make_forms, "moved": make_moved}


def prepare(tool: str, command: list[str]) -> None:
    """Makes the directories that the command's words lead into."""
    for name in {word.rpartition("=")[2].partition("/")[0] for word in command} & set(MAKERS):
        if not Path(name).exists():
            unfinished = Path("unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            unfinished.mkdir()
            MAKERS[name](tool, unfinished)
            unfinished.rename(name)
