/* The kernel maps 64 KiB around each page of code that runs. What every run
   needs, above all for LLVM's static options, is scattered through code that few
   runs need, and would make most of it resident. This puts it side by side. */
SECTIONS {
  .text.startup : {
    *(.text.startup .text.startup.* .text.exit .text.exit.*)
    *(.text._ZN4llvm2cl* .text._ZNK4llvm2cl* .text._ZN4llvm14object_creator*)
    *(.text._ZNSt7__cxx1112basic_stringIc* .text._ZNKSt7__cxx1112basic_stringIc*)
    *(.text._ZN4llvm15SmallVectorImpl* .text._ZN4llvm23SmallVectorTemplateBase*)
    *(.text._ZNSt17_Function_handler* .text._ZN4llvm7hashing*)
    *(.text.*llvm15FunctionSummary* .text.*PassRemarksOpt* .text._ZN4llvm10MCFragmentC*)
  }
} INSERT BEFORE .text;
