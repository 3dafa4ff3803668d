# The sum of the squares of n numbers in memory, divided by a scale.
.function squares
        p = input
        n = input
        scale = input
        sum = 0
loop:   x = M[p]
        sq = x * x
        sum = sum + sq
        p = p + 4
        n = n - 1
        if n > 0 goto loop
        mean = sum / scale
        print mean
