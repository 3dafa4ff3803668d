.target toy

function first(a, b)
    c = a + b
    return c

function second(a, b)
    c = a + b
    d = a - b
    e = c * d
    f = e + a
    g = f + b
    return g

function third(n)
    s = 0
loop:
    s = s + n
    n = n - 1
    if n > 0 goto loop
    return s

function fourth(a)
    b = call other(a)
    c = a + b
    return c
