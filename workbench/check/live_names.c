/* The checker's own liveness, which keeps its sets of names small.
 *
 * A name that is live into a stretch is followed backward, through the exits that lead there, until
 * it meets its writes (path exploration: Appel and Palsberg, 2002). The cost is the size of the
 * answer. Clobbers are ignored: calling too much live costs only time.
 */
#include "check_steps.h"

/* A name that a stretch reads before writing it (`step` is SW_NONE), or first writes at `step`. */
typedef struct mention {
    uint32_t name, stretch, step;
} mention;
typedef SW_ARRAY(mention) mention_list;

/* Each mark says for which name it was made, so none needs clearing. */
typedef struct marks {
    uint32_t live, written, first_write;
} marks;

typedef struct exploration {
    sw_checker *checker;
    sw_groups exits_to;
    marks *of_stretch;
    mention_list live; /* the answer, and from some index on the work list */
} exploration;

static uint32_t name_read(const sw_check_step *step)
{
    if (step->action == SW_DO_READ)
        return step->name;
    return step->action == SW_DO_ALIAS ? step->from : SW_NONE;
}

static bool writes_name(const sw_check_step *step)
{
    return step->action == SW_DO_WRITE || step->action == SW_DO_ALIAS;
}

/* Sets `exposed` for the names that are live into some stretch. Most names are not. */
static mention_list list_mentions(const sw_checker *checker, uint64_t *exposed)
{
    mention_list mentions = {0};
    uint32_t *read_in = sw_alloc_none(checker->arena, checker->name_count);
    uint32_t *written_in = sw_alloc_none(checker->arena, checker->name_count);
    SW_RESERVE(checker->arena, mentions, checker->steps.count);
    for (uint32_t s = 0; s < checker->stretches.count; s++) {
        const sw_stretch *stretch = &checker->stretches.items[s];
        for (uint32_t i = stretch->first; i < stretch->end; i++) {
            const sw_check_step *step = &checker->steps.items[i];
            uint32_t name = name_read(step);
            if (name != SW_NONE && written_in[name] != s && read_in[name] != s) {
                read_in[name] = s;
                sw_set_bit(exposed, name);
                SW_PUSH(checker->arena, mentions, (mention){name, s, SW_NONE});
            }
            if (writes_name(step) && written_in[step->name] != s) {
                written_in[step->name] = s;
                SW_PUSH(checker->arena, mentions, (mention){step->name, s, i});
            }
        }
    }
    return mentions;
}

static void mark_live(exploration *x, uint32_t name, uint32_t stretch)
{
    if (x->of_stretch[stretch].live == name)
        return;
    x->of_stretch[stretch].live = name;
    x->checker->stretches.items[stretch].entry_count++;
    SW_PUSH(x->checker->arena, x->live, (mention){name, stretch, SW_NONE});
}

static void explore(exploration *x, uint32_t name, uint32_t next)
{
    for (; next < x->live.count; next++) {
        uint32_t to = x->live.items[next].stretch;
        for (uint32_t k = x->exits_to.first[to]; k < x->exits_to.first[to + 1]; k++) {
            const sw_exit *way = &x->checker->exits.items[x->exits_to.items[k]];
            const marks *before = &x->of_stretch[way->from];
            if (before->written != name || before->first_write > way->step)
                mark_live(x, name, way->from);
        }
    }
}

static mention_list find_live_in(sw_checker *checker)
{
    sw_arena *arena = checker->arena;
    uint64_t *exposed = sw_new_bits(arena, checker->name_count);
    mention_list mentions = list_mentions(checker, exposed);
    sw_groups by_name = SW_GROUP_BY(arena, mentions, name, checker->name_count);
    exploration x = {checker,
                     SW_GROUP_BY(arena, checker->exits, to, checker->stretches.count),
                     SW_NEW_RAW(arena, marks, checker->stretches.count),
                     {0}};
    for (uint32_t s = 0; s < checker->stretches.count; s++)
        x.of_stretch[s] = (marks){SW_NONE, SW_NONE, SW_NONE};
    for (uint32_t name = 0; (name = sw_next_bit(exposed, checker->name_count, name)) != SW_NONE;
         name++) {
        uint32_t start = x.live.count;
        for (uint32_t k = by_name.first[name]; k < by_name.first[name + 1]; k++) {
            const mention *m = &mentions.items[by_name.items[k]];
            if (m->step == SW_NONE) {
                mark_live(&x, name, m->stretch);
            } else {
                x.of_stretch[m->stretch].written = name;
                x.of_stretch[m->stretch].first_write = m->step;
            }
        }
        explore(&x, name, start);
    }
    return x.live;
}

static void list_entries(sw_checker *checker, mention_list live)
{
    SW_RESERVE(checker->arena, checker->entries, live.count);
    for (uint32_t s = 0; s < checker->stretches.count; s++) {
        sw_stretch *stretch = &checker->stretches.items[s];
        checker->entries.count += stretch->entry_count;
        stretch->first_entry = checker->entries.count;
    }
    for (uint32_t k = live.count; k-- > 0;) {
        sw_stretch *stretch = &checker->stretches.items[live.items[k].stretch];
        checker->entries.items[--stretch->first_entry] =
            (sw_entry){live.items[k].name, SW_NONE, 0, 0};
    }
}

/* Walks a stretch backward. A name is live while `live_in[name]` is that stretch. */
static void mark_deaths(sw_checker *checker, uint32_t index, uint32_t *live_in)
{
    const sw_stretch *stretch = &checker->stretches.items[index];
    for (uint32_t i = stretch->end; i-- > stretch->first;) {
        sw_check_step *step = &checker->steps.items[i];
        if (step->action == SW_DO_LEAVE) {
            const sw_stretch *next = &checker->stretches.items[step->place];
            for (uint32_t e = 0; e < next->entry_count; e++)
                live_in[checker->entries.items[next->first_entry + e].name] = index;
        } else if (step->action == SW_DO_READ || writes_name(step)) {
            step->name_dies = live_in[step->name] != index;
            live_in[step->name] = step->action == SW_DO_READ ? index : SW_NONE;
        }
        if (step->action == SW_DO_ALIAS) {
            step->from_dies = live_in[step->from] != index;
            live_in[step->from] = index;
        }
    }
}

void sw_find_live_names(sw_checker *checker)
{
    list_entries(checker, find_live_in(checker));
    uint32_t *live_in = sw_alloc_none(checker->arena, checker->name_count);
    for (uint32_t s = 0; s < checker->stretches.count; s++)
        mark_deaths(checker, s, live_in);
}
