.target hexagon
.extern h
.function f(%a, %b)
 { %a = %b; %b = %a }
 { %p = cmp.gt(%a, %b); if (%p.new) jump:nt 1f; %a = add(%a, #1) }
 tail call g(%a)
1: jump h
