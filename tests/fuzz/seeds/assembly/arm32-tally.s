@ Pairs: adds some 64-bit numbers to a shared total, atomically, and returns the largest of them.
.target arm32
.function tally(%total, %numbers, %count)
    mov     %best.lo, #0
    mov     %best.hi, #0
    mov     %sum.lo, #0
    mov     %sum.hi, #0
next:
    ldrd    %x, [%numbers], #8
    adds    %sum.lo, %sum.lo, %x.lo
    adc     %sum.hi, %sum.hi, %x.hi
    cmp     %x.hi, %best.hi
    cmpeq   %x.lo, %best.lo
    movhi   %best.lo, %x.lo
    movhi   %best.hi, %x.hi
    subs    %count, %count, #1
    bgt     next
retry:
    ldrexd  %low, %high, [%total]
    adds    %low, %low, %sum.lo
    adc     %high, %high, %sum.hi
    strexd  %failed, %low, %high, [%total]
    cmp     %failed, #0
    bne     retry
    return  %best
