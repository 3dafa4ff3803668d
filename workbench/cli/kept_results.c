/* Results files as a command's operands. */
#include "cli.h"

#include <string.h>

/* As in a run, the baselines come along unless -a names some of them. */
static bool is_selected(const sw_cli *cli, const sw_row *row, const char *against)
{
    bool named = against && sw_has_label(row, against), names_baselines = false;
    for (uint32_t m = 0; m < cli->methods.count; m++) {
        named |= sw_has_label(row, cli->methods.items[m].label);
        names_baselines |= !cli->methods.items[m].allocator;
    }
    named |= !cli->methods.count || (row->status == SW_STATUS_RECORDED && !names_baselines);
    return named && (!cli->function || strcmp(cli->function, row->function) == 0) &&
           (!cli->target_name || strcmp(cli->target_name, row->target) == 0);
}

bool sw_load_operands(sw_cli *cli, const char *against, sw_results *results, sw_error *error)
{
    if (cli->conditions.regs || cli->pre || cli->shard || cli->resume ||
        *sw_weights_text(cli->arena, &cli->conditions.weights))
        return sw_fail(error, "--regs, --weights, --pre, --shard and --resume need a corpus, and "
                              "these are results");
    if (!cli->operands.count)
        return sw_fail(error, "name the results files, or - for standard input");
    if (!sw_load_results(cli->arena, cli->operands.items, cli->operands.count, results, error))
        return false;
    sw_rows rows = {results->rows.items, 0, 0};
    for (uint32_t r = 0; r < results->rows.count; r++)
        if (is_selected(cli, &results->rows.items[r], against))
            rows.items[rows.count++] = results->rows.items[r];
    if (!rows.count)
        return sw_fail(error, results->rows.count ? "no row of the results is among those chosen"
                                                  : "the results have no rows");
    return sw_join_rows(cli->arena, rows, 0, results, error);
}

bool sw_summarize_operands(sw_cli *cli, sw_summary *summary, sw_results *results, sw_error *error)
{
    if (!sw_load_operands(cli, summary->against, results, error))
        return false;
    sw_summarize_results(summary, results);
    return sw_check_reference(summary, error);
}
