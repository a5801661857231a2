---
HeapProfileRecords:
  - GUID: make
    AllocSites:
      - Callstack:
          - { Function: make, LineOffset: @LINE@, Column: 3, IsInlineFrame: false }
          - { Function: main, LineOffset: 1, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 4096, TotalLifetime: @LIFETIME@, TotalLifetimeAccessDensity: 800 }
...
