"""Prints a HeapProfileRecords profile: generate.py names|deep|wide|stacks."""
import json
import sys

AWKWARD_NAMES = [
    "</script><script>document.title='broken'</script>",
    "<img src=x onerror=\"document.title='broken'\"><!--",
    "semi;colon",
    "new\nline\x1b[31m",
    "quote\"back\\slash",
    "関数の名前" * 12,
]


def names():
    for index, name in enumerate(AWKWARD_NAMES):
        yield [name, "main"], 1000 * (len(AWKWARD_NAMES) - index)


def deep():
    yield ["leaf"] + ["recurse"] * 65534 + ["main"], 4096


def wide():
    """More sites and more nodes than the HTML report keeps."""
    for index in range(12000):
        yield [f"leaf{index}", f"middle{index}", f"group{index % 7}", "main"], 1 + index % 100


def stacks():
    """One from each line of standard input, leaf first. Its size is the line's number."""
    for number, line in enumerate(sys.stdin, 1):
        yield line.split(), number


def main():
    print("---\nHeapProfileRecords:")
    kinds = {"names": names, "deep": deep, "wide": wide, "stacks": stacks}
    for stack, size in kinds[sys.argv[1]]():
        quoted = [json.dumps(name, ensure_ascii=False) for name in stack]
        print(f"- GUID: {quoted[0]}\n  AllocSites:\n  - Callstack:")
        for name in quoted:
            print(f"    - {{Function: {name}, LineOffset: 1, Column: 1, IsInlineFrame: false}}")
        print(f"    MemInfoBlock: {{AllocCount: 1, TotalSize: {size}, TotalLifetime: 5, "
              "TotalLifetimeAccessDensity: 700}")


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    main()
