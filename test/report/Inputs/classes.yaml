---
# Contexts on each side of clang's thresholds. Densities are in hundredths.
HeapProfileRecords:
  - GUID: cold
    AllocSites:
      - Callstack:
          - { Function: cold, LineOffset: 1, Column: 3, IsInlineFrame: false }
          - { Function: main, LineOffset: 1, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 2, TotalSize: 4096, TotalLifetime: 400000, TotalLifetimeAccessDensity: 8 }
  - GUID: young
    AllocSites:
      - Callstack:
          - { Function: young, LineOffset: 1, Column: 3, IsInlineFrame: false }
          - { Function: main, LineOffset: 2, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 2048, TotalLifetime: 150000, TotalLifetimeAccessDensity: 0 }
  - GUID: used
    AllocSites:
      - Callstack:
          - { Function: used, LineOffset: 1, Column: 3, IsInlineFrame: false }
          - { Function: main, LineOffset: 3, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 1536, TotalLifetime: 300000, TotalLifetimeAccessDensity: 5 }
  - GUID: busy
    AllocSites:
      - Callstack:
          - { Function: busy, LineOffset: 1, Column: 3, IsInlineFrame: false }
          - { Function: main, LineOffset: 4, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 16, TotalSize: 512, TotalLifetime: 16, TotalLifetimeAccessDensity: 3200000 }
...
