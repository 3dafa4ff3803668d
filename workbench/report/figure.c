/* Building figures, and the allocators' colours. */
#include "figure.h"

#include <stdlib.h>
#include <string.h>

sw_figure *sw_new_figure(sw_arena *arena, sw_figure_style style, sw_guide guide)
{
    sw_figure *figure = SW_NEW(arena, sw_figure, 1);
    *figure = (sw_figure){.arena = arena, .style = style, .guide = guide};
    return figure;
}

sw_panel *sw_find_panel(sw_figure *figure, const char *title, sw_axis x, sw_axis y)
{
    for (uint32_t p = 0; p < figure->panels.count; p++)
        if (strcmp(figure->panels.items[p].title, title) == 0)
            return &figure->panels.items[p];
    SW_PUSH(figure->arena, figure->panels, (sw_panel){.title = title, .x = x, .y = y});
    return &figure->panels.items[figure->panels.count - 1];
}

static uint32_t index_of(const char *const *texts, uint32_t count, const char *text)
{
    uint32_t i = 0;
    while (i < count && strcmp(texts[i], text) != 0)
        i++;
    return i;
}

sw_series *sw_find_series(sw_figure *figure, sw_panel *panel, const char *label)
{
    uint32_t entry = index_of(figure->legend.items, figure->legend.count, label), s = 0;
    if (entry == figure->legend.count)
        SW_PUSH(figure->arena, figure->legend, label);
    while (s < panel->series.count && panel->series.items[s].entry != entry)
        s++;
    if (s == panel->series.count)
        SW_PUSH(figure->arena, panel->series, (sw_series){.entry = entry});
    return &panel->series.items[s];
}

double sw_position_of(sw_figure *figure, sw_axis *axis, const char *name)
{
    uint32_t position = index_of(axis->names.items, axis->names.count, name);
    if (position == axis->names.count)
        SW_PUSH(figure->arena, axis->names, name);
    return position;
}

static int by_x(const void *left, const void *right)
{
    const sw_datum *a = left, *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

void sw_sort_figure(sw_figure *figure)
{
    for (uint32_t p = 0; p < figure->panels.count; p++) {
        for (uint32_t s = 0; s < figure->panels.items[p].series.count; s++) {
            sw_series *series = &figure->panels.items[p].series.items[s];
            if (series->data.count > 0)
                qsort(series->data.items, series->data.count, sizeof(sw_datum), by_x);
        }
    }
}

bool sw_has_data(const sw_figure *figure)
{
    for (uint32_t p = 0; p < figure->panels.count; p++)
        for (uint32_t s = 0; s < figure->panels.items[p].series.count; s++)
            if (figure->panels.items[p].series.items[s].data.count > 0)
                return true;
    return false;
}

/* For plug-ins, and for allocators with options. */
static const char *const others[] = {"#d55e00", "#882255", "#44aa99", "#999933",
                                     "#aa4499", "#ee8866", "#6699cc"};

/* The colours are from the palettes that Okabe and Ito, and Paul Tol, made for colour-blind
 * readers. Baselines are grey, and each family has one hue in several shades. */
const char *sw_color_of(const char *label)
{
    static const struct {
        const char *label, *color;
    } known[] = {
        {"llvm-greedy", "#000000"}, {"llvm-basic", "#666666"}, {"llvm-pbqp", "#999999"},
        {"llvm-fast", "#cccccc"},   {"vex-3", "#333333"},      {"vex-2", "#b3b3b3"},
        {"local", "#ddcc77"},       {"poletto", "#997700"},    {"linear", "#e69f00"},
        {"chaitin", "#332288"},     {"briggs", "#56b4e9"},     {"irc", "#0072b2"},
        {"chordal", "#bbccee"},     {"pbqp", "#009e73"},       {"pbqp-exact", "#225522"},
        {"split", "#cc79a7"},
    };
    for (size_t k = 0; k < SW_COUNT(known); k++)
        if (strcmp(known[k].label, label) == 0)
            return known[k].color;
    uint32_t hash = 0;
    for (; *label; label++)
        hash = 31 * hash + (unsigned char)*label;
    return others[hash % SW_COUNT(others)];
}

const char *sw_entry_color(const sw_figure *figure, uint32_t entry)
{
    enum { COUNT = SW_COUNT(others) };
    uint32_t uses[COUNT] = {0}, handed_out = 0;
    const char *color = NULL;
    for (uint32_t e = 0; e <= entry; e++) {
        color = sw_color_of(figure->legend.items[e]);
        uint32_t place = index_of(others, COUNT, color);
        if (place == COUNT)
            continue;
        while (uses[place] > handed_out / COUNT) /* none comes again before all have come */
            place = (place + 1) % COUNT;
        uses[place]++;
        handed_out++;
        color = others[place];
    }
    return color;
}
