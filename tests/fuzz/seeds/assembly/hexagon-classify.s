// Six predicates are live across a call, and the machine has four, none of them callee-saved.
.target hexagon
.function classify(%numbers, %count)
.results %score
    %score = #0
    %none = cmp.eq(%count,#0)
    if (%none) jumpr r31
next:
    %x = memw(%numbers)
    %negative = cmp.lt(%x,#0)
    %odd = tstbit(%x,#0)
    %large = cmp.gtu(%x,#1000000000)
    %round = bitsclr(%x,#6)
    %rising = cmp.lt(%score,%x)
    %marked = tstbit(%x,#17)
    %score = call stir(%score, 77)
    if (%negative) %score = add(%score,#1)
    if (!%odd) %score = add(%score,#2000)
    if (%large) %score = xor(%score,%x)
    if (%round) %score = memw(%numbers+#4)
    if (%rising) memw(%numbers) = %score
    %bonus = mux(%marked,#5,#-3)
    %score += mpyi(%bonus,%count)
    %numbers = add(%numbers,#4)
    {
        %more = cmp.gt(%count,#1)
        %count = add(%count,#-1)
        if (%more.new) jump:t next
    }
    jumpr r31
