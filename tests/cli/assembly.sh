#!/bin/bash
# Assembly text through the commands: several functions, corpora, and what cannot be printed.
# shellcheck source=tests/support/common.sh
source tests/support/common.sh

# A function comes back from a corpus exactly as it went in.
cat corpora/kernels/*.s tests/fuzz/seeds/assembly/toy.tac >"$scratch/all.s"
spillway import -o "$scratch/all.jsonl" "$scratch/all.s" >/dev/null 2>&1
spillway run "$scratch/all.s" -a linear --regs 4 --emit asm >"$scratch/direct"
spillway run "$scratch/all.jsonl" -a linear --regs 4 --emit asm >"$scratch/imported"
cmp "$scratch/direct" "$scratch/imported" || fail "the corpus differs from the text"

# The toy machine works from two registers up.
for regs in 2 3 8; do
    expect_status 0 spillway compare tests/fuzz/seeds/assembly/toy.tac --regs "$regs" -j 1
done

# Announced labels start functions, and a bad one does not hide the next.
cat >"$scratch/two.s" <<'END'
    .target arm32
    .globl bad, good
bad:
    frob r0
    .type good, %function
good:
    push {r4-r5, lr}
    mov %kept, r0
    bl other
    add r0, r0, %kept
    pop {r4-r5, pc}
END
expect_status 0 spillway run "$scratch/two.s" -f good -a irc --emit asm
expect_output 'push {r4, lr}'
expect_output 'add r0, r0, r4'
expect_status 2 spillway run "$scratch/two.s" -f bad -a irc
expect_error "two.s:4:5: error: arm32 has no instruction 'frob'"

# Code that would be wrong inside our frame is refused, and so is a recording.
printf '.target arm32\nldr %%x, [sp]\nbl f\nreturn %%x\n' >"$scratch/stack.s"
expect_status 2 spillway run "$scratch/stack.s" -a irc --emit asm
expect_error "'ldr %x, [sp]' uses the stack by itself"
expect_status 2 spillway run corpora/arm32.jsonl.gz -a linear --emit asm
expect_error 'has no machine code'

# A typed frame is dropped from a conditional return too.
cat >"$scratch/early.s" <<'END'
.target arm32
.function f(%x)
    push {r4, lr}
    cmp %x, #0
    popeq {r4, pc}
    pop {r4, pc}
.target hexagon
.function g(%x)
    %p = cmp.eq(%x,#0)
    if (!%p.new) dealloc_return:nt
END
spillway run "$scratch/early.s" -a linear --emit asm >"$scratch/early.out"
expect_equal "$(grep -E 'pop|bx|jump|dealloc' "$scratch/early.out" | xargs)" \
    "bxeq lr bx lr if (!p0) jumpr r31 jumpr r31"
