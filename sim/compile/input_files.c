// Each file has its path, a stamp of what `stat` says, and a checksum. While the stamp holds, the file is not read.
#include "sim/compile/input_files.h"

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

// A file system's clock may tick this slowly, and a second write within one tick leaves the same stamp.
enum { COARSEST_TICK_US = 2 * G_USEC_PER_SEC };

static gint64 changed_us(const struct stat *status)
{
    return status->st_ctim.tv_sec * G_USEC_PER_SEC + status->st_ctim.tv_nsec / 1000;
}

static char *stamp_of(const struct stat *status)
{
    return g_strdup_printf("%ju %ju %jd %jd", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino,
                           (intmax_t)status->st_size, (intmax_t)changed_us(status));
}

// Empty for a file that cannot be read.
static char *checksum_of(const char *path)
{
    g_autofree char *contents = NULL;
    size_t size_bytes = 0;
    if (!g_file_get_contents(path, &contents, &size_bytes, NULL)) {
        return g_strdup("");
    }
    return g_compute_checksum_for_data(G_CHECKSUM_SHA1, (const guchar *)contents, size_bytes);
}

GVariant *input_files_record(const GPtrArray *paths, gint64 started_us)
{
    g_auto(GVariantBuilder) record = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(INPUT_FILES_TYPE));
    for (guint i = 0; paths && i < paths->len; i++) {
        g_autofree char *checksum = checksum_of(paths->pdata[i]);
        struct stat status;
        bool exists = stat(paths->pdata[i], &status) == 0;
        if (exists && changed_us(&status) > started_us) {
            return NULL;
        }
        bool is_settled = exists && changed_us(&status) < started_us - COARSEST_TICK_US;
        g_autofree char *stamp = is_settled ? stamp_of(&status) : g_strdup("");
        g_variant_builder_add(&record, "(^ayss)", paths->pdata[i], stamp, checksum);
    }
    return g_variant_builder_end(&record);
}

static bool is_unchanged(const char *path, const char *stamp, const char *checksum)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return *checksum == '\0';
    }
    g_autofree char *current_stamp = stamp_of(&status);
    if (g_str_equal(current_stamp, stamp)) {
        return true;
    }
    g_autofree char *current_checksum = checksum_of(path);
    return g_str_equal(current_checksum, checksum);
}

GPtrArray *input_files_check(GVariant *record)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GVariantIter) files = g_variant_iter_new(record);
    const char *path = NULL, *stamp = NULL, *checksum = NULL;
    while (g_variant_iter_next(files, "(^&ay&s&s)", &path, &stamp, &checksum)) {
        if (!is_unchanged(path, stamp, checksum)) {
            return NULL;
        }
        g_ptr_array_add(paths, g_strdup(path));
    }
    return g_steal_pointer(&paths);
}
