MemprofRaw:
- Version: 5
  Segments:
  - {BuildId: 0123456789abcdef, Start: 0x5000, End: 0x6000, Offset: 0x4000}
  - {Start: 0x9000, End: 0x9800, Offset: 0x8000}
  MIBs:
  - {StackId: 1, AllocCount: 2, TotalSize: 48, TotalLifetime: 500000, AccessHistogramValues: [1, 5000, 0]}
  - &block {StackId: 7, AllocCount: 4294967295, TotalSize: 9}
  - *block
  Stacks:
  - {StackId: 1, PCs: [0x5010, 0x9010, 0x5020]}
  - {StackId: 7, PCs: [0x5010, 0x5020, 0x7777]}
- Version: 4
  Segments: [{BuildId: 0123456789abcdef, Start: 0x15000, End: 0x16000, Offset: 0x14000}]
  MIBs: [{StackId: 7, AllocCount: 1, AccessHistogramValues: [3]}]
  Stacks: [{StackId: 7, PCs: [0x15010, 0x15020]}]
- Version: 1
  Segments: [{Start: 0x5000, End: 0x6000, Offset: 0x1000}, {Start: 0x7000, End: 0x8000, Offset: 0x1000}]
  MIBs: [{StackId: 2, AllocCount: 3, TotalSize: 30, TotalAccessCount: 7}]
  Stacks: [{StackId: 2, PCs: [0x5010, 0x7010]}]
