# shellcheck shell=bash
# Sourced by the scripts in tests/cli, which run from the project's root.
set -euo pipefail

SPILLWAY=${SPILLWAY:-$PWD/build/spillway}
SPILLWAY_BUILD=${SPILLWAY_BUILD:-$PWD/build}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

spillway() { "$SPILLWAY" "$@"; }

fail() {
    echo "FAILED at line ${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

needs() {
    for program; do command -v "$program" >/dev/null || skip "$program is not installed"; done
}

# expect_status N COMMAND...: leaves its output in $scratch/out and its errors in $scratch/err.
expect_status() {
    local wanted=$1 status=0
    shift
    "$@" >"$scratch/out" 2>"$scratch/err" || status=$?
    [[ $status == "$wanted" ]] || fail "$* exited with $status, not $wanted: $(head -c 2000 "$scratch/err")"
}

expect_output() { grep -qF -- "$1" "$scratch/out" || fail "no '$1' in: $(head -c 2000 "$scratch/out")"; }
expect_error() { grep -qF -- "$1" "$scratch/err" || fail "no '$1' in: $(head -c 2000 "$scratch/err")"; }
expect_equal() { [[ $1 == "$2" ]] || fail "got '$1', not '$2'"; }
