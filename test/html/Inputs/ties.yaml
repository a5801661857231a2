---
HeapProfileRecords:
  - GUID: rare
    AllocSites:
      - Callstack:
          - { Function: inlined, LineOffset: 1, Column: 3, IsInlineFrame: true }
          - { Function: rare, LineOffset: 1, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 2000, TotalLifetime: 300000, TotalLifetimeAccessDensity: 0 }
  - GUID: usual
    AllocSites:
      - Callstack:
          - { Function: inlined, LineOffset: 1, Column: 3, IsInlineFrame: true }
          - { Function: usual, LineOffset: 1, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 98000, TotalLifetime: 1, TotalLifetimeAccessDensity: 0 }
  - GUID: pear
    AllocSites:
      - Callstack:
          - { Function: pear, LineOffset: 1, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 4096, TotalLifetime: 1, TotalLifetimeAccessDensity: 0 }
  - GUID: apple
    AllocSites:
      - Callstack:
          - { Function: apple, LineOffset: 1, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 4096, TotalLifetime: 1, TotalLifetimeAccessDensity: 0 }
  - GUID: quince
    AllocSites:
      - Callstack:
          - { Function: quince, LineOffset: 1, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 4096, TotalLifetime: 1, TotalLifetimeAccessDensity: 0 }
  - GUID: fig
    AllocSites:
      - Callstack:
          - { Function: fig, LineOffset: 1, Column: 3, IsInlineFrame: false }
        MemInfoBlock: { AllocCount: 1, TotalSize: 4096, TotalLifetime: 1, TotalLifetimeAccessDensity: 0 }
...
