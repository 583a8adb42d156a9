#include "sim/base/names.h"

#include "sim/base/error.h"

#include <glib.h>
#include <stdint.h>

enum { LONGEST_COMPARED = 63, MOST_SUGGESTED = 6, MOST_LISTED = 48, MOST_SLIPS = 2 };

int name_position(const char *const *known, const char *name)
{
    for (int i = 0; known[i]; i++) {
        if (g_str_equal(known[i], name)) {
            return i;
        }
    }
    return -1;
}

// Insertions, deletions, substitutions and swaps of neighbours, ignoring letter case.
static size_t edit_distance(const char *first, const char *second)
{
    g_autofree char *a = g_ascii_strdown(first, -1);
    g_autofree char *b = g_ascii_strdown(second, -1);
    size_t rows = MIN(strlen(a), LONGEST_COMPARED), columns = MIN(strlen(b), LONGEST_COMPARED);
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

const char *name_nearest(const char *const *known, const char *name)
{
    const char *nearest = NULL;
    for (size_t best = MOST_SLIPS + 1; *known; known++) {
        size_t distance = edit_distance(name, *known);
        if (distance < best || g_str_equal(name, *known)) {
            best = distance;
            nearest = *known;
        }
    }
    return nearest;
}

// People leave off a prefix or an ending: "910B1" is as near to "Ascend910B1" as a slip of one letter.
static size_t nearness(const char *name, const char *candidate)
{
    size_t distance = edit_distance(name, candidate);
    return strlen(name) >= 3 && strcasestr(candidate, name) ? MIN(distance, 1) : distance;
}

// "a or b", or NULL if no known name is near.
static char *list_nearest(const char *name, const char *const *known)
{
    size_t best = SIZE_MAX;
    for (int i = 0; known[i]; i++) {
        best = MIN(best, nearness(name, known[i]));
    }
    if (best > (strlen(name) + 1) / 3) {
        return NULL;
    }
    const char *nearest[MOST_SUGGESTED + 1] = {NULL};
    for (int i = 0, count = 0; known[i] && count < MOST_SUGGESTED; i++) {
        if (nearness(name, known[i]) == best) {
            nearest[count++] = known[i];
        }
    }
    return g_strjoinv(" or ", (char **)nearest);
}

static char *list_all(const char *const *known)
{
    const char *shown[MOST_LISTED + 2] = {NULL};
    for (int i = 0; i <= MOST_LISTED && known[i]; i++) {
        shown[i] = i < MOST_LISTED ? known[i] : "...";
    }
    return g_strjoinv(", ", (char **)shown);
}

bool fail_unknown_name(char **error, const char *kind, const char *name, const char *const *known)
{
    if (!known[0]) {
        return fail(error, "unknown %s \"%s\": there are none", kind, name);
    }
    g_autofree char *nearest = list_nearest(name, known);
    if (nearest) {
        return fail(error, "unknown %s \"%s\": did you mean %s?", kind, name, nearest);
    }
    g_autofree char *all = list_all(known);
    return fail(error, "unknown %s \"%s\": expected one of %s", kind, name, all);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

char **names_sorted(GPtrArray *names)
{
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, false);
}
