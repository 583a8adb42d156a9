#include "sim/tune/shards.h"

#include "sim/base/error.h"
#include "sim/tune/sources.h"

enum { NAMED_GAPS = 20 };

static const char *difference(const sweep_record *a, const sweep_record *b)
{
    g_autoptr(cJSON) space_a = space_json(&a->space);
    g_autoptr(cJSON) space_b = space_json(&b->space);
    const struct {
        bool differs;
        const char *what;
    } tests[] = {
        {a->is_tune != b->is_tune, "one is a sweep and the other a tune"},
        {!g_str_equal(a->chip, b->chip), "the chips differ"},
        {!cJSON_Compare(a->params, b->params, true), "the parameters differ"},
        {!cJSON_Compare(space_a, space_b, true), "the spaces differ"},
        {!g_str_equal(a->fingerprint, b->fingerprint), "the source, the data, the options or aicsim's version differ"},
        {!sources_agree(a, b), "the files that their runs read differ"},
        {a->shard.count != b->shard.count, "they were cut into different numbers of shards"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++) {
        if (tests[i].differs) {
            return tests[i].what;
        }
    }
    return NULL;
}

// The sweep that most folders hold, so that the odd one out gets the blame wherever it stands.
static guint find_commonest(const GPtrArray *parts)
{
    g_autoptr(GHashTable) counts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    guint commonest = 0;
    for (guint i = 0, most = 0; i < parts->len; i++) {
        const sweep_record *part = parts->pdata[i];
        char *key = g_strdup_printf("%s %d", part->fingerprint, part->shard.count);
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, key)) + 1;
        g_hash_table_insert(counts, key, GUINT_TO_POINTER(count));
        commonest = count > most ? i : commonest;
        most = MAX(most, count);
    }
    return commonest;
}

// `places` gets, for each shard's number modulo their count, its position among the parts, plus one.
static bool place_parts(const GPtrArray *parts, guint model, char *const *folders, guint *places, char **error)
{
    g_autoptr(GString) faults = g_string_new(NULL);
    for (guint i = 0; i < parts->len; i++) {
        const sweep_record *part = parts->pdata[i];
        const char *why = difference(parts->pdata[model], part);
        guint *place = why ? NULL : &places[part->shard.number % part->shard.count];
        if (why) {
            g_string_append_printf(faults, "; %s is foreign, not part of the same sweep as %s: %s", folders[i],
                                   folders[model], why);
        } else if (*place) {
            g_string_append_printf(faults, "; %s and %s are both shard %d/%d", folders[*place - 1], folders[i],
                                   part->shard.number, part->shard.count);
        } else {
            *place = i + 1;
        }
    }
    return faults->len == 0 || fail(error, "%s", faults->str + 2);
}

static char *find_gaps(const GPtrArray *parts, char *const *folders, const guint *places, int count)
{
    GString *gaps = g_string_new(NULL);
    int gap_count = 0;
    for (int number = 1; number <= count; number++) {
        guint place = places[number % count];
        const sweep_record *part = place ? parts->pdata[place - 1] : NULL;
        if ((part && part->finished) || gap_count++ >= NAMED_GAPS) {
            continue;
        }
        g_string_append(gaps, gaps->len > 0 ? "; " : "");
        if (part) {
            g_string_append_printf(gaps, "shard %d/%d in %s is unfinished", part->shard.number, count,
                                   folders[place - 1]);
        } else if (number < count) {
            g_string_append_printf(gaps, "shard %d/%d is missing", number, count);
        } else {
            g_string_append_printf(gaps, "shard %d/%d (or 0/%d) is missing", number, count, count);
        }
    }
    if (gap_count > NAMED_GAPS) {
        g_string_append_printf(gaps, "; and %d more", gap_count - NAMED_GAPS);
    }
    return g_string_free(gaps, gap_count == 0);
}

sweep_record *shards_merge(char *const *folders, char **gaps, char **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)record_destroy);
    for (char *const *folder = folders; *folder; folder++) {
        sweep_record *part = record_read(*folder, error);
        if (!part) {
            return NULL;
        }
        g_ptr_array_add(parts, part);
    }
    guint model = find_commonest(parts);
    int count = ((const sweep_record *)parts->pdata[model])->shard.count;
    g_autofree guint *places = g_new0(guint, count);
    if (!place_parts(parts, model, folders, places, error)) {
        return NULL;
    }
    *gaps = find_gaps(parts, folders, places, count);
    sweep_record *whole = g_ptr_array_steal_index(parts, 0);
    for (guint i = 0; i < parts->len; i++) {
        sweep_record *part = parts->pdata[i];
        record_take_rows(whole, part);
        whole->unfit_count += part->unfit_count;
        whole->outclassed_count += part->outclassed_count;
    }
    whole->shard = (sweep_shard){1, 1};
    whole->finished = *gaps == NULL;
    return whole;
}
