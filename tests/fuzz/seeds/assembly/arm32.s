.target arm32
.equ N, 2*4
.globl f
.function f(%p, %d:dpr)
.results %x
1: %x = phi [0, entry], [%y, 1]
 ldrd %a, %b, [%p], #N @ c
 addseq %y, %a, %b, lsl #2
 vmov.32 %d[1], %y
 bxmi lr
 bne 1b
 %x = call g(%d, r1)
 pop {r4-r6, pc}
