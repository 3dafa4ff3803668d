# sum += factor * digits, over `count` words, lowest first. Returns the word that is carried out.
.target ppc32
.function multiply
.arguments %sum, %digits, %count, %factor
    li      %high, 0
    cmpwi   %count, 0
    beq     done
    mtctr   %count
    subi    %sum, %sum, 4
    subi    %digits, %digits, 4
loop:
    lwzu    %digit, 4(%digits)
    lwz     %old, 4(%sum)
    mullw   %low, %digit, %factor
    mulhwu  %next, %digit, %factor
    addc    %low, %low, %high
    addze   %next, %next
    addc    %low, %low, %old
    addze   %high, %next
    stwu    %low, 4(%sum)
    bdnz    loop
done:
    return  %high
