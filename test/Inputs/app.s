// A program for any target, whose addresses and debug info never change.
//
//   address  function (first line)  line:column
//   0x10010  operator new           no debug info, as in the profiler's runtime
//   0x10110  make (10)              12:5
//   0x10120  make                   12:5 again, as in an unrolled loop
//   0x10130  make                   13:7
//   0x10140  make                   8:1, before the function, as from a macro
//   0x10210  inner (5)              6:10, inlined into outer (20) at 22:3
//   0x10220  outer                  23:9
//   0x10310  main (30)              31:3
//   0x10320  main                   32:3
//   0x10410  bare                   no debug info

.macro function name, offset
  .org \offset
  .globl \name
  .type \name, %function
  .size \name, 0x100
\name:
.endm

.macro row offset, line, column
  .org \offset
  .loc 1 \line \column
  nop
.endm

  .text
  .file 1 "app.cpp"
.Ltext:
  function _Znwm, 0
  function _Z4makev, 0x100
  row 0x100, 10, 0
  row 0x110, 12, 5
  row 0x120, 12, 5
  row 0x130, 13, 7
  row 0x140, 8, 1
  function _Z5outerv, 0x200
  row 0x200, 20, 0
  row 0x210, 6, 10
  row 0x220, 23, 9
  function main, 0x300
  row 0x300, 30, 0
  row 0x310, 31, 3
  row 0x320, 32, 3
  function bare, 0x400
  .org 0x500

  .section .debug_abbrev
.Labbrev:
  // compile_unit: name, stmt_list, low_pc, high_pc
  .byte 1, 0x11, 1, 0x03, 0x08, 0x10, 0x17, 0x11, 0x01, 0x12, 0x06, 0, 0
  // subprogram: linkage_name, decl_line, low_pc, high_pc
  .byte 2, 0x2e, 1, 0x6e, 0x08, 0x3b, 0x0b, 0x11, 0x01, 0x12, 0x06, 0, 0
  // subprogram: linkage_name, decl_line
  .byte 3, 0x2e, 0, 0x6e, 0x08, 0x3b, 0x0b, 0, 0
  // inlined_subroutine: abstract_origin, low_pc, high_pc, call_file, call_line, call_column
  .byte 4, 0x1d, 0, 0x31, 0x13, 0x11, 0x01, 0x12, 0x06, 0x58, 0x0b, 0x59, 0x0b, 0x57, 0x0b, 0, 0
  .byte 0

.macro subprogram name, line, offset
  .byte 2
  .asciz "\name"
  .byte \line
  .dc.a .Ltext + \offset
  .4byte 0x100
.endm

  .section .debug_info
.Lunit:
  .4byte .Lend - .Lunit - 4
  .2byte 4
  .4byte .Labbrev
  .byte .Lafter_address - .Laddress
  .byte 1
  .asciz "app.cpp"
  .4byte 0
.Laddress:
  .dc.a .Ltext + 0x100
.Lafter_address:
  .4byte 0x300
.Linner:
  .byte 3
  .asciz "_Z5innerv"
  .byte 5
  subprogram _Z4makev, 10, 0x100
  .byte 0
  subprogram _Z5outerv, 20, 0x200
  .byte 4
  .4byte .Linner - .Lunit
  .dc.a .Ltext + 0x210
  .4byte 0x10
  .byte 1, 22, 3
  .byte 0
  subprogram main, 30, 0x300
  .byte 0
  .byte 0
.Lend:
