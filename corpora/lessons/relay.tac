# The interferences form a chain, x - a - b - y, which two registers can colour. Merging the ends of
# the copy closes the chain into a triangle, which they cannot.
.function relay
        a = input
        b = input
loop:   x = a + b
        print a
        y = x
        b = y * 2
        print y
        a = b + 1
        if a < b goto loop
