/* Questions about one value's life. */
#include <spillway/liveness.h>

uint32_t sw_range_after(const sw_interval *interval, sw_point point)
{
    uint32_t low = 0, high = interval->range_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (interval->ranges[middle].to <= point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

uint32_t sw_use_after(const sw_interval *interval, uint32_t instruction)
{
    uint32_t low = 0, high = interval->use_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (interval->uses[middle].instruction < instruction)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool sw_is_live_at(const sw_interval *interval, sw_point point)
{
    uint32_t r = sw_range_after(interval, point);
    return r < interval->range_count && interval->ranges[r].from <= point;
}

bool sw_intervals_overlap(const sw_interval *a, const sw_interval *b)
{
    for (uint32_t i = 0, j = 0; i < a->range_count && j < b->range_count;) {
        if (a->ranges[i].to <= b->ranges[j].from)
            i++;
        else if (b->ranges[j].to <= a->ranges[i].from)
            j++;
        else
            return true;
    }
    return false;
}

void sw_add_blocked(const sw_liveness *liveness, sw_range range, sw_units *blocked)
{
    const sw_fixed_step *step = &liveness->steps[liveness->step_at[range.from]];
    if (range.fresh && range.from % 2 == 1) /* a write overrides its own instruction's clobbers */
        sw_units_add(blocked, &step++->held);
    for (; step->from < range.to; step++)
        sw_units_add(blocked, &step->blocked);
}
