@ Long multiplication: out[0..2n) = a[0..n) * b[0..n). The caller clears out.
.target arm32
.function multiply(%out, %a, %b, %n)
    mov     %i, #0
row:
    ldr     %x, [%a, %i, lsl #2]
    add     %to, %out, %i, lsl #2
    mov     %from, %b
    mov     %left, %n
    mov     %carry, #0
column:
    ldr     %y, [%from], #4
    ldr     %old, [%to]
    umull   %low, %high, %x, %y
    adds    %low, %low, %old
    adc     %high, %high, #0
    adds    %low, %low, %carry
    adc     %carry, %high, #0
    str     %low, [%to], #4
    subs    %left, %left, #1
    bne     column
    str     %carry, [%to]
    add     %i, %i, #1
    cmp     %i, %n
    blo     row
    bx      lr
