@ Single and double precision together. Each d register is two s registers.
.target arm32
.function mixed(%p)
    vldr         %a:spr, [%p]
    vldr         %b:spr, [%p, #4]
    vldr         %c:spr, [%p, #8]
    vadd.f32     %a, %a, %b
    vldr         %wide:dpr, [%p, #16]
    vmul.f64     %wide, %wide, %wide
    vstr         %wide, [%p, #16]
    vmul.f32     %a, %a, %c
    vstr         %a, [%p]
    return
