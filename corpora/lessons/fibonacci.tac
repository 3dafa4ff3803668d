# The n-th Fibonacci number, with the copies that a simple compiler would leave in.
.function fibonacci
        arg = input
        n = arg
        old = 0
        new = 1
loop:   sum = old + new
        old = new
        new = sum
        left = n - 1
        n = left
        if n > 0 goto loop
        result = old
        print result
