#!/bin/bash
# Every registered allocator, on every target, compiles programs that behave as the stock build's.
source tests/support/llvm.sh

# One executable for all the programs saves a link and a start of qemu for each.
for source in "$project"/corpora/programs/*.c "$project"/tests/programs/constructs.c; do
    name=$(basename "$source" .c)
    printf '#define main run_%s\n#include "%s"\n' "$name" "$source" >"part_$name.c"
    echo "int run_$name(void);" >>declarations
    echo "failures += run_$name() != 0;" >>calls
done
{
    cat declarations
    echo "int main(void) { int failures = 0; $(cat calls) return failures; }"
} >main.c

for target in arm32 hexagon ppc32 ppc64; do
    expect_status 0 spillway measure --target $target -a all --format csv -- \
        -O2 -mllvm -verify-machineinstrs main.c part_*.c
    expect_equal "$(column status <out | sort -u)" ok
    expect_equal "$(column reason <out | sort -u)" "" # so every program passed its own checks
    expect_output "$target,split,ok"
done

for target in arm32 ppc64; do
    for allocator in local linear irc split; do
        spillway cc --target $target -a $allocator -- -O2 -fexceptions -mllvm -verify-machineinstrs \
            -o exits "$project/tests/programs/exits.c"
        expect_equal "$("qemu-$([[ $target == arm32 ]] && echo arm || echo ppc64le)" exits)" unwound
    done
done

expect_status 0 spillway measure --target ppc64 -a local --no-coalescer -- "$project/tests/programs/extended.c"
