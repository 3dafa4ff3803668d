# A dot product with a 64-bit sum, for the machine of mini.json.
.function dot
.arguments %a, %b, %count
    li    %zero, 0
    mulw  %sum, %zero, %zero
loop:
    load  %x, 0(%a)
    load  %y, 0(%b)
    macw  %sum, %x, %y
    addi  %a, %a, 4
    addi  %b, %b, 4
    addi  %count, %count, -1
    bne   %count, %zero, loop
    return %sum
