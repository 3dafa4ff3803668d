/* The cheapest reloads for one region, by minimum cut.
 *
 * Let a flow start in the gaps that must be dropped and run forward along the links, each carrying
 * at most the price of its reload, into the uses. The links that it fills first are the best place
 * for all reloads at once: out of loops, into cold branches, or one for several uses. The gaps that
 * can still reach a use are those to keep.
 *
 * Eviction asks this of the same region many times, and the answer usually lies close to the gap
 * in question. So instead of building a network for cut.h, this augments along shortest paths
 * (Edmonds and Karp, 1972) in the region's own arrays, searching from one entrance at a time. If
 * its allowance runs out, the gaps that it keeps are still a right answer, if not the cheapest.
 */
#include "split_residence.h"

enum { VISITS_PER_GAP = 32 };

/* What a gap's `mark` may be, besides the number of the last search that reached it. */
static const uint32_t cut_off = SW_NONE, needed = SW_NONE - 1;

typedef struct flow {
    split_gap *gaps;
    split_reload *links;
    uint32_t *queue, count;
    uint32_t search;
    int64_t allowance;
} flow;

static void visit(flow *f, uint32_t g, uint32_t link)
{
    split_gap *gap = &f->gaps[g];
    if (gap->mark < f->search) {
        gap->mark = f->search;
        gap->reached_by = link;
        f->queue[f->count++] = g;
    }
}

/* Returns a link into a use that more flow can reach from `entrance`, or SW_NONE. */
static uint32_t find_path(flow *f, uint32_t entrance)
{
    const split_reload *links = f->links;
    f->search++;
    f->count = 0;
    visit(f, links[entrance].to, entrance);
    for (uint32_t i = 0; i < f->count; i++, f->allowance--) {
        const split_gap *gap = &f->gaps[f->queue[i]];
        for (uint32_t l = gap->first_out; l != SW_NONE; l = links[l].next_out) {
            if (links[l].room > 0 && links[l].to == SW_NONE)
                return l;
            if (links[l].room > 0)
                visit(f, links[l].to, l);
        }
        for (uint32_t l = gap->first_in; l != SW_NONE; l = links[l].next_in)
            if (links[l].room < links[l].price && links[l].from != SW_NONE)
                visit(f, links[l].from, l);
    }
    for (uint32_t i = 0; i < f->count; i++)
        f->gaps[f->queue[i]].mark = cut_off;
    return SW_NONE;
}

/* Walks a path back from its last link to `entrance`, sending `amount` along it. Returns how much
 * it could have taken. */
static float send(const flow *f, uint32_t entrance, uint32_t last, float amount)
{
    float most = f->links[last].room;
    f->links[last].room -= amount;
    for (uint32_t l = last, g = f->links[last].from; l != entrance;) {
        split_reload *link = &f->links[l = f->gaps[g].reached_by];
        bool forward = link->to == g;
        float room = forward ? link->room : link->price - link->room;
        most = SW_MIN(most, room);
        if (forward)
            link->room -= amount;
        else
            link->room = amount < room ? link->room + amount : link->price;
        g = forward ? link->from : link->to;
    }
    return most;
}

static void need(flow *f, uint32_t g)
{
    if (g != SW_NONE && f->gaps[g].mark < needed) {
        f->gaps[g].mark = needed;
        f->queue[f->count++] = g;
    }
}

static void find_needed(flow *f, const split_region *region)
{
    const split_reload *links = f->links;
    f->count = 0;
    for (uint32_t l = region->first_reload; l < region->first_reload + region->reload_count; l++)
        if (links[l].to == SW_NONE && links[l].room > 0)
            need(f, links[l].from);
    for (uint32_t i = 0; i < f->count; i++) {
        const split_gap *gap = &f->gaps[f->queue[i]];
        for (uint32_t l = gap->first_in; l != SW_NONE; l = links[l].next_in)
            if (links[l].room > 0)
                need(f, links[l].from);
        for (uint32_t l = gap->first_out; l != SW_NONE; l = links[l].next_out)
            if (links[l].room < links[l].price)
                need(f, links[l].to);
    }
}

void sw_split_cut(split_residence *residence, const split_region *region)
{
    SW_RESERVE(residence->file->arena, residence->scratch, region->gap_count);
    flow f = {residence->gaps.items, residence->reloads.items, residence->scratch.items,
              .allowance = (int64_t)VISITS_PER_GAP * region->gap_count};
    split_gap *gaps = f.gaps + region->first_gap;
    uint32_t end = region->first_reload + region->reload_count;
    for (uint32_t g = 0; g < region->gap_count; g++)
        gaps[g].mark = gaps[g].wanted ? 0 : cut_off;
    for (uint32_t l = region->first_reload; l < end; l++)
        f.links[l].room = f.links[l].price;

    for (uint32_t l = region->first_reload; l < end; l++) {
        const split_reload *link = &f.links[l];
        if (link->to == SW_NONE || (link->from != SW_NONE && f.gaps[link->from].wanted))
            continue;
        for (uint32_t last; link->room > 0 && f.gaps[link->to].mark != cut_off && f.allowance > 0 &&
                            (last = find_path(&f, l)) != SW_NONE;)
            send(&f, l, last, send(&f, l, last, 0));
    }
    find_needed(&f, region);
    for (uint32_t g = 0; g < region->gap_count; g++)
        gaps[g].wanted = gaps[g].mark == needed;
}
