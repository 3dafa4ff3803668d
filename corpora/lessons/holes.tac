# `fee` is needed on one side of the branch only, so its life has a hole where the other side lies.
.function holes
        price = input
        fee = input
        if price < 100 goto small
        rate = input
        total = price * rate
        total = total + price
        print total
        return
small:  sum = price + fee
        print sum
        return
