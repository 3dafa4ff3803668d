.target toy
# live in: k j
    g := M[j+12]
    h = k - 1
    f = g * h
    e = M[j + 8]
    m = M[j+16]
    b = M[f]
    c = e + 8 ; d = c
    k = m + 4
    j = b
    return d, k, j
function sum(p, n):
    s = 0
    i = 0
L1: if i >= n goto done
    t = p[i]
    u = square(t, 3)
    s += u
    i = i + 1
    goto L1
done:
    return s
function swap(a, b, n)
loop:
    x = phi [a, entry], [y, loop]
    y = phi(b, x)
    n = n - 1
    if n > 0 goto loop
    return x, y
