MemprofProfile:
  Summary: {Version: 5, NumMibInfo: 1}
  Segments: [{BuildId: <None>, Start: 0x1000, End: 0x2000, Offset: 0x0}]
  Records:
  - FunctionGUID: 15822663052811949562
    AllocSites:
    - Callstack:
      - {Function: 15822663052811949562, SymbolName: main, LineOffset: 1, Column: 2, Inline: 0}
      MemInfoBlock:
        AllocCount: 1
        AccessHistogramValues: 1 2 3
    CallSites:
    - - {SymbolName: 'operator new[]', LineOffset: 0, Column: 0, Inline: 1}
    - - {SymbolName: main, LineOffset: 2, Column: 3, Inline: 0}
