@ In SSA form. Three values rotate through phis, and an old one is read after the loop.
.target arm32
.function fibonacci(%n, %seed)
.results %result
    mov     %result, %seed
    cmp     %n, #0
    bxeq    lr
loop:
    %a = phi [%seed, entry], [%b, loop]
    %b = phi [1, entry], [%c, loop]
    %c = phi [100000, entry], [%next, loop]
    %i = phi [%n, entry], [%j, loop]
    add     %sum, %a, %b, ror #7
    eor     %next, %sum, %c, lsr %i
    subs    %j, %i, #1
    bne     loop
    sub     %result, %a, %next
    bx      lr
