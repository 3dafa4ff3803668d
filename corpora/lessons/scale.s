@ Two arguments that arrive in s0 and s1, and a result that leaves in s0.
.target arm32
.function scale(%x:spr, %factor:spr)
    vmul.f32     %product, %x, %factor
    vadd.f32     %result, %product, %x
    return       %result
