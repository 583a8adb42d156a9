#include "sim/base/manifest.h"

#include "sim/base/error.h"

#include <string.h>

enum { END_SAMPLE_BYTES = 16384 };

results_kind results_kind_of(const char *name)
{
    if (g_str_equal(name, "sweep.json") || g_str_equal(name, "sweep.csv")) {
        return RESULTS_OF_SWEEP;
    }
    if (g_str_equal(name, "accuracy.json") || g_str_equal(name, "accuracy.svg")) {
        return RESULTS_OF_ACCURACY;
    }
    if (g_str_equal(name, "tilings.json") || g_str_equal(name, "tilings.csv") || g_str_equal(name, "tilings.h")) {
        return RESULTS_OF_TILINGS;
    }
    return RESULTS_OF_RUN;
}

GStrv manifest_read(const char *folder, char **error)
{
    g_autofree char *path = g_build_filename(folder, MANIFEST_NAME, NULL);
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL) && !g_str_has_prefix(text, MANIFEST_HEADER "\n")) {
        fail(error, "%s is damaged, or from a newer aicsim; choose another folder", path);
        return NULL;
    }
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    g_autoptr(GStrvBuilder) entries = g_strv_builder_new();
    for (char **line = lines; *line; line++) {
        if (strchr(*line, ' ') && strchr(*line, ':') && !strchr(*line, '/')) {
            g_strv_builder_add(entries, *line);
        }
    }
    return g_strv_builder_end(entries);
}

// The size, a strong sum of both ends and a quick one of the whole. Unlike a time stamp, it survives a copy.
char *manifest_entry(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    bool is_plain = g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK);
    g_autoptr(GMappedFile) file = is_plain ? g_mapped_file_new(path, false, NULL) : NULL;
    if (!file) {
        return g_strdup_printf("-1: %s", name);
    }
    g_autoptr(GBytes) whole = g_mapped_file_get_bytes(file);
    gsize size_bytes = 0;
    const guchar *bytes = g_bytes_get_data(whole, &size_bytes);
    g_autoptr(GChecksum) ends = g_checksum_new(G_CHECKSUM_SHA1);
    gsize sample_bytes = MIN(size_bytes, END_SAMPLE_BYTES);
    if (sample_bytes > 0) {
        g_checksum_update(ends, bytes, (gssize)sample_bytes);
        g_checksum_update(ends, bytes + size_bytes - sample_bytes, (gssize)sample_bytes);
    }
    return g_strdup_printf("%zu:%s:%08x %s", size_bytes, g_checksum_get_string(ends), g_bytes_hash(whole), name);
}

const char *entry_name(const char *entry)
{
    return strchr(entry, ' ') + 1;
}

// A stored fingerprint may lack the last part.
bool entry_is_unchanged(const char *folder, const char *entry)
{
    g_autofree char *present = manifest_entry(folder, entry_name(entry));
    return strncmp(present, entry, strcspn(entry, " ")) == 0;
}
