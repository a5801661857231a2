# A run of app.s: a cold context in make, and a busy one in inner.
MemprofRaw:
- Version: 5
  Segments:
  - {BuildId: aa01aa02aa03aa04, Start: 0x10000, End: 0x10500}
  MIBs:
  - {StackId: 1, AllocCount: 2, TotalSize: 100, TotalLifetime: 600000, TotalLifetimeAccessDensity: 2}
  - {StackId: 2, AllocCount: 3, TotalSize: 30, TotalLifetime: 6, TotalLifetimeAccessDensity: 900000}
  Stacks:
  - {StackId: 1, PCs: [0x10010, 0x10110, 0x10310]}
  - {StackId: 2, PCs: [0x10010, 0x10210, 0x10320]}
