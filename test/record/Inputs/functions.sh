# Shell functions for the tests of record.

build() { "${CLANG:-clang++}" -O1 $(memprof-dump flags profile) "$@"; }

# holds INPUT FUNCTION METRIC=VALUE...: each metric's sum over the stacks through FUNCTION.
holds() {
  local input=$1 name=$2 pair found
  for pair in "${@:3}"; do
    found=$(memprof-dump export --quiet --format=folded --metric="${pair%=*}" "$input" |
      awk -v name="$name" 'index($0, name) { sum += $NF } END { printf "%.0f", sum }') || return
    [[ $found == "${pair#*=}" ]] || { echo "$input: $name has ${pair%=*}=$found, not $pair" >&2; return 1; }
  done
}

# ends_with STATUS COMMAND...
ends_with() {
  local status=0
  "${@:2}" || status=$?
  [[ $status == "$1" ]] || { echo "status $status, not $1: ${*:2}" >&2; return 1; }
}

# Waits until the file exists.
await() {
  for _ in $(seq 1200); do [[ ! -e $1 ]] || return 0; sleep 0.05; done
  return 1
}
