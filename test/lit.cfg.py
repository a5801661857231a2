"""Configures lit. Run one test with: lit-22 -v build/test --filter=NAME"""
import os

import lit.formats

config = config  # noqa: F821 (lit defines it)

config.name = "memprof-dump"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".test"]
config.excludes = ["Inputs", "unit"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.build_dir, "test")

# LLVM 22's tools go by their plain names: FileCheck, not, split-file, clang++.
config.environment["PATH"] = os.pathsep.join(
    [os.path.join(config.build_dir, "bin"), config.llvm_tools, os.environ["PATH"]])
config.environment["HOME"] = config.test_exec_root
# A sanitizer's report must not pass for the exit status of a refusal.
for variable in ("ASAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"):
    config.environment[variable] = "abort_on_error=1"
config.available_features.add("sanitized" if config.sanitizers else "optimized")

DEBUG = "-O1 -gmlt -fdebug-info-for-profiling"
INSTRUMENT = ("-fmemory-profile -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer "
              "-fno-optimize-sibling-calls")
config.substitutions += [
    ("%{inputs}", os.path.join(config.test_source_root, "Inputs")),
    ("%{root}", os.path.dirname(config.test_source_root)),
    ("%{build}", config.build_dir),
    # Starts a test in an empty directory of its own.
    ("%{enter}", "rm -rf %t && mkdir -p %t && cd %t"),
    ("%{debug}", DEBUG),
    ("%{instrument}", INSTRUMENT),
    ("%{cxx}", f"clang++ {DEBUG} {INSTRUMENT} -Wl,--build-id"),
    # Runs a program with its profile on standard output.
    ("%{profile}", "env MEMPROF_OPTIONS=log_path=stdout"),
    # Debian's own, which sees Debian's modules.
    ("%{python}", "/usr/bin/python3 -B"),
]
