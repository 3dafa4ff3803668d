/* Cuts a value's life into cells at its uses and at the ends of blocks, and links them. */
#include "split_life.h"

struct split_exit {
    uint32_t cell, serial;
};

/* Where the cutting of one value stands. */
typedef struct cutter {
    split_life *life;
    const sw_function *function;
    const sw_interval *interval;
    uint32_t first_cell;
    uint32_t use;              /* the next one */
    sw_point use_from, use_to; /* the extent of its cell */
} cutter;

void sw_split_add_ranges(const split_file *file, sw_value value, uint8_t label, split_spans *spans)
{
    const sw_interval *interval = split_interval(file, value);
    const split_kind *kind = split_kind_of(file, value);
    SW_RESERVE(file->arena, *spans, spans->count + interval->range_count);
    for (uint32_t r = 0; r < interval->range_count; r++) {
        sw_range range = interval->ranges[r];
        spans->items[spans->count++] = (split_span){
            range.from, range.to, (uint8_t)split_part_of(kind, range.lanes), label, range.fresh};
    }
}

void sw_split_add_span(sw_arena *arena, split_spans *spans, uint32_t first, split_span span)
{
    split_span *last = spans->count > first ? &spans->items[spans->count - 1] : NULL;
    if (last && last->to == span.from && last->part == span.part && last->label == span.label &&
        !span.fresh)
        last->to = span.to;
    else if (span.from < span.to)
        SW_PUSH(arena, *spans, span);
}

/* Whether no edit may go before an instruction. */
static bool is_frozen(const sw_function *function, uint32_t instruction)
{
    return instruction < function->instructions.count &&
           function->instructions.items[instruction].traits & (SW_NO_EDITS | SW_EXCLUSIVE);
}

/* A use's cell reaches out to the nearest places that take edits. */
static void go_to_use(cutter *cut, uint32_t index)
{
    cut->use = index;
    cut->use_from = cut->use_to = SW_NONE;
    if (index >= cut->interval->use_count)
        return;
    sw_use use = cut->interval->uses[index];
    uint32_t first = use.instruction, end = use.instruction + 1;
    while (first > 0 && is_frozen(cut->function, first))
        first--;
    while (is_frozen(cut->function, end))
        end++;
    bool widened = cut->life->for_moves || end - first > 1;
    cut->use_from = widened ? sw_read_point(first) : sw_use_start(use);
    cut->use_to = widened ? sw_read_point(end) : sw_use_end(use);
}

static void add_link(split_life *life, uint32_t from, uint32_t to, double frequency,
                     split_passage passage)
{
    SW_PUSH(life->file->arena, life->links, (split_link){from, to, frequency, passage});
}

/* Links a new cell, which does not start its block, to what comes before it. */
static void link_within_block(const cutter *cut, const sw_block *block, const split_cell *cell)
{
    split_life *life = cut->life;
    uint32_t index = life->cells.count;
    sw_point point = cell->span.from;
    bool at_use = cell->use != SW_NONE && cut->interval->uses[cell->use].instruction == point / 2;
    if (cell->span.fresh && !(at_use && cut->interval->uses[cell->use].tied))
        return;
    bool follows = index > cut->first_cell && life->cells.items[index - 1].span.to == point;
    split_passage passage = SPLIT_OPEN;
    if (follows && is_frozen(cut->function, point / 2))
        passage = SPLIT_BOUND;
    else if (follows && point % 2)
        passage = at_use ? SPLIT_BOUND : SPLIT_ONE_WAY;
    add_link(life, follows ? index - 1 : SW_NONE, index, block->frequency, passage);
}

static void note_exits(const cutter *cut, const sw_block *block, split_span span)
{
    const sw_edge *edges = cut->function->edges.items;
    for (uint32_t e = block->first_out; e < block->first_out + block->out_count; e++) {
        sw_point point = sw_write_point(edges[e].instruction);
        if (point >= span.to)
            break;
        if (point >= span.from)
            cut->life->exits[e] = (struct split_exit){cut->life->cells.count, cut->life->serial};
    }
}

static void add_cell(cutter *cut, const sw_block *block, split_cell cell)
{
    split_life *life = cut->life;
    if (cell.span.from != sw_read_point(block->first)) {
        link_within_block(cut, block, &cell);
    } else if (cell.use != SW_NONE && !cell.span.fresh && !life->for_moves) {
        /* An empty cell in front lets one reload serve all the edges into the block. */
        split_cell empty = {cell.span, SW_NONE};
        empty.span.to = empty.span.from;
        SW_PUSH(life->file->arena, life->cells, empty);
        link_within_block(cut, block, &cell);
    }
    note_exits(cut, block, cell.span);
    SW_PUSH(life->file->arena, life->cells, cell);
}

/* Whether an edit before a block's branches may be the best way to serve its edges. */
static bool needs_tail(const sw_function *function, const sw_block *block)
{
    return block->out_count > 1 ||
           (block->out_count == 1 && function->edges.items[block->first_out].unsplittable);
}

static void cut_span(cutter *cut, split_span span)
{
    while (span.from < span.to) {
        while (cut->use_to <= span.from)
            go_to_use(cut, cut->use + 1);
        const sw_block *block = sw_block_of(cut->function, span.from / 2);
        bool before_tail =
            span.from < sw_read_point(block->first_branch) && needs_tail(cut->function, block);
        sw_point end = sw_read_point(before_tail ? block->first_branch : block->end);
        bool at_use = cut->use_from <= span.from;
        end = SW_MIN(end, at_use ? cut->use_to : cut->use_from);

        split_cell cell = {span, at_use ? cut->use : SW_NONE};
        cell.span.to = SW_MIN(end, span.to);
        add_cell(cut, block, cell);
        span.from = cell.span.to;
        span.fresh = false;
    }
}

static void link_edges_into(const cutter *cut, const sw_block *block, uint32_t cell)
{
    const sw_function *function = cut->function;
    for (uint32_t k = 0; k < block->in_count; k++) {
        uint32_t e = function->edges_in[block->first_in + k];
        const sw_edge *edge = &function->edges.items[e];
        struct split_exit exit = cut->life->exits[e];
        uint32_t from = exit.serial == cut->life->serial ? exit.cell : SW_NONE;
        if (edge->exclusive || (edge->unsplittable && sw_is_join(function, edge->to)))
            add_link(cut->life, from, cell, block->frequency, SPLIT_ONE_WAY);
        else
            add_link(cut->life, from, cell, edge->frequency,
                     sw_edge_needs_block(function, edge) ? SPLIT_CRITICAL : SPLIT_OPEN);
    }
}

static void link_edges(const cutter *cut)
{
    sw_point previous = SW_NONE;
    for (uint32_t c = cut->first_cell; c < cut->life->cells.count; c++) {
        split_span span = cut->life->cells.items[c].span;
        const sw_block *block = sw_block_of(cut->function, span.from / 2);
        if (span.from == sw_read_point(block->first) && span.from != previous && !span.fresh)
            link_edges_into(cut, block, c);
        previous = span.from;
    }
}

void sw_split_add_life(split_life *life, sw_value value, const split_span *spans, uint32_t count)
{
    const split_file *file = life->file;
    if (!life->exits)
        life->exits = SW_NEW(file->arena, struct split_exit, file->function->edges.count + 1);
    life->serial++;
    cutter cut = {life, file->function, split_interval(file, value), life->cells.count, 0, 0, 0};
    go_to_use(&cut, sw_use_after(cut.interval, spans[0].from / 2));
    for (uint32_t s = 0; s < count; s++)
        cut_span(&cut, spans[s]);
    link_edges(&cut);
}
