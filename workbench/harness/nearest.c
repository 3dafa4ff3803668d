/* Names are near when few insertions, deletions, changes and swaps of neighbours turn one into the
 * other (the restricted Damerau-Levenshtein distance), or when one contains the other. */
#include "nearest.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST = 128 }; /* letters that are compared */

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

static uint32_t edit_distance(const char *a, const char *b)
{
    size_t a_length = strnlen(a, LONGEST), b_length = strnlen(b, LONGEST);
    uint32_t rows[3][LONGEST + 1] = {0};
    for (size_t i = 0; i <= a_length; i++) {
        uint32_t *row = rows[i % 3], *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = (uint32_t)(i + j);
                continue;
            }
            row[j] = SW_MIN(above[j], row[j - 1]) + 1;
            row[j] = SW_MIN(row[j], above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                row[j] = SW_MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

static void remember(sw_nearest *nearest, const char *candidate)
{
    size_t used = strlen(nearest->seen), room = sizeof nearest->seen - used;
    nearest->seen_more |= strlen(candidate) + sizeof ", " > room;
    if (!nearest->seen_more)
        snprintf(nearest->seen + used, room, "%s%s", used ? ", " : "", candidate);
}

void sw_consider(sw_nearest *nearest, const char *candidate)
{
    remember(nearest, candidate);
    size_t length = strlen(nearest->typed);
    uint32_t distance = edit_distance(nearest->typed, candidate);
    bool contained = length >= 3 && (strcasestr(candidate, nearest->typed) ||
                                     (strlen(candidate) >= 3 && strstr(nearest->typed, candidate)));
    bool near = contained || (distance <= (length + 2) / 3 && distance < length);
    if (near && (!nearest->best[0] || distance < nearest->distance)) {
        snprintf(nearest->best, sizeof nearest->best, "%s", candidate);
        nearest->distance = distance;
    }
}

bool sw_fail_unknown(sw_error *error, const char *kind, const sw_nearest *nearest)
{
    if (nearest->best[0])
        return sw_fail(error, "unknown %s '%s'; did you mean '%s'?", kind, nearest->typed,
                       nearest->best);
    if (!nearest->seen[0])
        return sw_fail(error, "unknown %s '%s'", kind, nearest->typed);
    return sw_fail(error, "unknown %s '%s'; choose from %s%s", kind, nearest->typed, nearest->seen,
                   nearest->seen_more ? ", ..." : "");
}

uint32_t sw_choose_name(const char *kind, const char *typed, const char *const *names, size_t count,
                        sw_error *error)
{
    sw_nearest nearest = {.typed = typed};
    for (uint32_t i = 0; i < count; i++) {
        if (strcasecmp(typed, names[i]) == 0)
            return i;
        sw_consider(&nearest, names[i]);
    }
    sw_fail_unknown(error, kind, &nearest);
    return SW_NONE;
}
