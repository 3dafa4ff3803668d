# Hashes pairs of doublewords in two lanes, and keeps the largest doubleword that it meets.
.target ppc64
.function hash
.arguments %data, %pairs, %seed
    mr      %result, %seed
    cmpdi   %pairs, 0
    beq     done
    li      %prime1, 0x9e3779b185ebca87
    li      %prime2, 0xc2b2ae3d27d4eb4f
    add     %left, %seed, %prime1
    sub     %right, %seed, %prime2
    li      %largest, 0
loop:
    ld      %x, 0(%data)
    ld      %y, 8(%data)
    addi    %data, %data, 16
    cmpld   %first, %x, %y
    isel    %larger, %x, %y, 4*%first+gt
    cmpld   %second, %larger, %largest
    isel    %largest, %larger, %largest, 4*%second+gt
    mulld   %x, %x, %prime2
    mulhdu  %y, %y, %prime1
    add     %left, %left, %x
    xor     %right, %right, %y
    rotldi  %left, %left, 31
    rldimi  %right, %left, 48, 0
    addic.  %pairs, %pairs, -1
    bne     loop
    xor     %result, %left, %right
    add     %result, %result, %largest
done:
    return  %result
