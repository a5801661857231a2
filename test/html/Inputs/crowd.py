"""Prints a profile of 900 contexts at 90 sites, most of them cold and close together in the plot.

Others lie just beyond a threshold. Bytes and allocations rank the sites differently, and each
site lies deep in the flame graph.
"""
import random

random.seed(1)
print("---\nHeapProfileRecords:")
for site in range(90):
    print(f"- GUID: site{site}\n  AllocSites:")
    for caller in range(10):
        print("  - Callstack:")
        for name in (f"site{site}", f"caller{caller}_{'x' * 150}",
                     *(f"layer{depth}" for depth in range(20)), f"group{site}", "main"):
            print(f"    - {{Function: {name}, LineOffset: 1, Column: 1, IsInlineFrame: false}}")
        count = 1 + site
        size = 10 ** 6 if site < 3 else 1000 - site
        lifetime = count * int(10 ** random.uniform(5.1, 6.2))
        density = count * random.choice([0, 0, 1, 2, 3, 4, 5, 900])
        print(f"    MemInfoBlock: {{AllocCount: {count}, TotalSize: {size}, "
              f"TotalLifetime: {lifetime}, TotalLifetimeAccessDensity: {density}}}")
