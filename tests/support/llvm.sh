# shellcheck shell=bash
# Sourced, in place of common.sh, by the scripts that need clang and the plugin.
source tests/support/common.sh

[[ -e $SPILLWAY_BUILD/spillway-llvm.so ]] || skip "the LLVM plugin was not built"
needs clang-19 ld.lld-19 qemu-arm
for machine in arm-linux-gnueabihf powerpc-linux-gnu powerpc64le-linux-gnu; do
    [[ -d /usr/$machine/include ]] || skip "there is no C library for $machine"
done

export project=$PWD
cd "$scratch" || exit # a rejected function is left in the current folder

# column NAME: that column of the CSV on standard input, without its heading.
column() {
    awk -F, -v name="$1" '{ sub(/\r$/, "") }
        NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) at = i; if (!at) exit 1; next }
        { print $at }'
}
