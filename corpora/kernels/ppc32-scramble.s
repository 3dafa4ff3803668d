# Stirs eight words for some rounds, calling `tweak` in each. A condition lives across the calls.
.target ppc32
.function scramble
.arguments %state, %rounds
    lwz     %a, 0(%state)
    lwz     %b, 4(%state)
    lwz     %c, 8(%state)
    lwz     %d, 12(%state)
    lwz     %e, 16(%state)
    lwz     %f, 20(%state)
    lwz     %g, 24(%state)
    lwz     %h, 28(%state)
    li      %golden, 0x9e3779b9
    cmplw   %ordered, %a, %b
round:
    add     %a, %a, %e
    xor     %b, %b, %a
    rotlwi  %b, %b, 7
    add     %c, %c, %golden
    rlwimi  %d, %c, 8, 16, 23
    %t = call tweak(%d, %rounds)
    blt     %ordered, plain
    not     %t, %t
plain:
    xor     %e, %f, %t
    add     %f, %g, %b
    sub     %g, %h, %c
    srawi   %h, %e, 3
    addic.  %rounds, %rounds, -1
    bne     round
    xor     %a, %a, %b
    xor     %c, %c, %d
    xor     %e, %e, %f
    xor     %g, %g, %h
    add     %a, %a, %c
    add     %e, %e, %g
    xor     %a, %a, %e
    return  %a
