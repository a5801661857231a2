# usage: use-commands.sh TOOL
# Takes cache.cpp, in the current directory, from its flags to its answers.
set -euxo pipefail
tool=$1
read -ra flags < <("$tool" flags profile --histograms)
clang++ -O2 "${flags[@]}" cache.cpp -o cache
"$tool" record -o run -- ./cache
rm cache
"$tool" top run | grep makeCrashBuffer
"$tool" list makeCrashBuffer run | grep '1.00 MiB.*new char'
"$tool" hints run --memprof-ave-lifetime-cold-threshold=1 | grep makeBlock
"$tool" fields run | grep History
"$tool" merge run -o cache.memprofdata
read -ra flags < <("$tool" flags use cache.memprofdata --allocator=jemalloc \
  --memprof-ave-lifetime-cold-threshold=1)
clang++ -O2 "${flags[@]}" cache.cpp -o hinted
"$tool" hints run --memprof-ave-lifetime-cold-threshold=1 --hinted=hinted --fail-below=90%
