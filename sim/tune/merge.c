#include "aicsim/tuner.h"
#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/base/path.h"
#include "sim/tune/shards.h"
#include "sim/tune/stored.h"

static bool check_spares_shards(const char *const *folders, const char *out, char **error)
{
    for (; out && *folders; folders++) {
        if (path_is_same_file(*folders, out)) {
            return fail(error, "%s is one of the shards, and would be replaced; choose another folder", out);
        }
    }
    return true;
}

aicsim_sweep *aicsim_sweep_merge(const char *const *folders, bool partial, const char *out, char **error)
{
    USE_C_LOCALE;
    if (!*folders) {
        fail(error, "there is no folder to merge");
        return NULL;
    }
    g_autofree char *gaps = NULL;
    g_autoptr(sweep_record) record = shards_merge((char *const *)folders, &gaps, error);
    if (!record || !check_spares_shards(folders, out, error)) {
        return NULL;
    }
    if (gaps && !partial) {
        fail(error, "%s; --partial ranks the rows that are there", gaps);
        return NULL;
    }
    g_autoptr(sweep_journal) journal = out ? journal_open(out, record, false, error) : NULL;
    return !out || journal ? sweep_conclude(g_steal_pointer(&record), journal, gaps) : NULL;
}
