---
HeapProfileRecords:
  - GUID: main
    AllocSites:
      - &site
        Callstack:
          - { Function: leaf, LineOffset: 1, Column: 2, IsInlineFrame: true }
          - { Function: main, LineOffset: 3, Column: 4, IsInlineFrame: false }
          - { Function: 0x10, LineOffset: 5, Column: 6, IsInlineFrame: false }
        MemInfoBlock: {AllocCount: 2, TotalSize: 64, TotalLifetime: 9, TotalLifetimeAccessDensity: 1}
      - Callstack:
          - { Function: main, LineOffset: 4294967295, Column: 0, IsInlineFrame: false }
          - { Function: 16, LineOffset: 5, Column: 6, IsInlineFrame: false }
        MemInfoBlock: {AllocCount: 1, TotalSize: 8, TotalLifetime: 0, TotalLifetimeAccessDensity: 7}
    CallSites:
      - Frames: [{ Function: main, LineOffset: 3, Column: 4, IsInlineFrame: false }]
        CalleeGuids: [leaf, 0x20]
  - GUID: leaf
    AllocSites: [*site]
DataAccessProfiles:
  SampledRecords:
    - {Symbol: table, AccessCount: 5, Locations: [{FileName: a.cpp, Line: 3}]}
    - {Hash: 99, AccessCount: 1}
  KnownColdSymbols: [unused]
  KnownColdStrHashes: [7]
...
