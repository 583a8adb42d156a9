// CANN's platform files, read by the rules of CANN's own loader.
#include "sim/base/error.h"
#include "sim/chip/platform.h"

#include <ini.h>

// Real files have lines of 784 characters, and under 1000 keys.
enum { MAX_LINE_BYTES = 1 << 16, MAX_KEYS = 10000 };

typedef struct {
    aicsim_platform *platform;
    GHashTable *sections_seen;
    const char *section;
    bool section_repeats;
} ini_reader_state;

// The first of a repeated key or section counts.
static int take_key(void *context, const char *section, const char *name, const char *value)
{
    ini_reader_state *reader = context;
    if (g_strcmp0(section, reader->section) != 0) {
        reader->section = platform_intern(reader->platform, section);
        reader->section_repeats = !g_hash_table_add(reader->sections_seen, (char *)reader->section);
    }
    g_autofree char *key = g_strconcat(section, ".", name, NULL);
    if (!reader->section_repeats && reader->platform->keys->len < MAX_KEYS &&
        !aicsim_platform_key(reader->platform, key)) {
        platform_put_key(reader->platform, (platform_key){key, value, ORIGIN_DOCUMENTED, "CANN platform file"});
    }
    return true;
}

bool cann_ini_apply(aicsim_platform *platform, const char *text, char **error)
{
    ini_max_line = MAX_LINE_BYTES;
    ini_use_stack = false;
    ini_allow_realloc = true;
    ini_allow_multiline = false;

    g_autoptr(GHashTable) sections_seen = g_hash_table_new(g_str_hash, g_str_equal);
    // What inih reports are lines without "=", which CANN skips.
    ini_parse_string(text, take_key, &(ini_reader_state){.platform = platform, .sections_seen = sections_seen});

    if (platform->keys->len >= MAX_KEYS) {
        return fail(error, "a platform file may hold at most %d keys", MAX_KEYS);
    }
    if (!g_hash_table_contains(sections_seen, "version") || !g_hash_table_contains(sections_seen, "SoCInfo")) {
        return fail(error, "not a platform file: expected a JSON chip profile, or a CANN .ini file with the sections "
                           "[version] and [SoCInfo]");
    }
    const char *name = aicsim_platform_key(platform, KEY_SOC_NAME);
    if (name) {
        platform->name = name;
    }
    return platform_check_written_keys(platform, error);
}
