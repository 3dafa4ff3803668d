# Sums filter(p(x)) over `count` points, where p is a cubic and `filter` a function's address.
.target ppc64
.function polynomial
.arguments %coefficients, %points, %count, %filter, %sum:fpr
    lfd     %c0, 0(%coefficients)
    lfd     %c1, 8(%coefficients)
    lfd     %c2, 16(%coefficients)
    lfd     %c3, 24(%coefficients)
    sldi    %bytes, %count, 3
    add     %end, %points, %bytes
loop:
    lfd     %x, 0(%points)
    fmadd   %p, %c3, %x, %c2
    fmadd   %p, %p, %x, %c1
    fmadd   %p, %p, %x, %c0
    %y = call %filter(%p)
    fadd    %sum, %sum, %y
    addi    %points, %points, 8
    cmpld   %points, %end
    blt+    loop
    return  %sum
