# Four values whose interferences form a ring: each has two neighbours, and two registers will do.
.function ring
        a = input
        b = input
loop:   c = a + 1
        d = b * 2
        a = c - 3
        b = d / 5
        if a < b goto loop
        print a
        print b
