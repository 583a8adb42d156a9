#include "sim/tune/sources.h"

#include "sim/base/error.h"

#include <string.h>
#include <sys/stat.h>

// In front of the checksum of a file that may have changed while its first run read it. No later sweep matches that.
#define UNSURE "?"

char *checksum_of_contents(const char *path)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, false, NULL) : NULL;
    g_autoptr(GBytes) contents = file ? g_mapped_file_get_bytes(file) : NULL;
    return contents ? g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, contents) : g_strdup("");
}

static const char *digits_of(const char *checksum)
{
    return checksum + strspn(checksum, UNSURE);
}

static bool was_touched_since(const char *path, int64_t time_us)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_ctim.tv_sec * G_USEC_PER_SEC + status.st_ctim.tv_nsec / 1000 > time_us;
}

bool sources_note(sweep_record *record, const GPtrArray *files_read, int64_t start_us, GHashTable *fresh, char **error)
{
    for (guint i = 0; i < files_read->len; i++) {
        const char *path = files_read->pdata[i];
        const char *known = g_hash_table_lookup(record->files, path);
        bool was_touched = was_touched_since(path, start_us);
        g_autofree char *present = !known || was_touched ? checksum_of_contents(path) : NULL;
        if (!known) {
            char *key = g_strdup(path);
            char *checksum = g_strconcat(was_touched ? UNSURE : "", present, NULL);
            g_hash_table_insert(record->files, key, checksum);
            g_hash_table_insert(fresh, key, checksum);
        } else if (was_touched && !g_str_equal(digits_of(known), present)) {
            return fail(error, "%s was edited while the points ran, so their times cannot be compared", path);
        }
    }
    return true;
}

bool sources_are_certain(const sweep_record *record)
{
    GHashTableIter files;
    g_hash_table_iter_init(&files, record->files);
    for (void *checksum = NULL; g_hash_table_iter_next(&files, NULL, &checksum);) {
        if (g_str_has_prefix(checksum, UNSURE)) {
            return false;
        }
    }
    return true;
}

bool sources_are_unchanged(const sweep_record *record)
{
    GHashTableIter files;
    g_hash_table_iter_init(&files, record->files);
    for (void *path = NULL, *checksum = NULL; g_hash_table_iter_next(&files, &path, &checksum);) {
        g_autofree char *present = checksum_of_contents(path);
        if (!g_str_equal(present, checksum)) {
            return false;
        }
    }
    return true;
}

// Holds the name of each file that exists, and "NAME/CHECKSUM" too.
static GHashTable *names_and_contents(const sweep_record *record)
{
    GHashTable *keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter files;
    g_hash_table_iter_init(&files, record->files);
    for (void *path = NULL, *checksum = NULL; g_hash_table_iter_next(&files, &path, &checksum);) {
        if (*digits_of(checksum)) {
            char *name = g_path_get_basename(path);
            g_hash_table_add(keys, g_strconcat(name, "/", digits_of(checksum), NULL));
            g_hash_table_add(keys, name);
        }
    }
    return keys;
}

// Each part may have read files that the other had no use for, even of one name. So they disagree only where each
// has contents under a name that the other lacks.
bool sources_agree(const sweep_record *first, const sweep_record *second)
{
    g_autoptr(GHashTable) a = names_and_contents(first);
    g_autoptr(GHashTable) b = names_and_contents(second);
    g_autoptr(GHashTable) only_in_a = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GHashTableIter keys;
    g_hash_table_iter_init(&keys, a);
    for (void *key = NULL; g_hash_table_iter_next(&keys, &key, NULL);) {
        if (!g_hash_table_contains(b, key)) {
            g_hash_table_add(only_in_a, g_strndup(key, strcspn(key, "/")));
        }
    }
    g_hash_table_iter_init(&keys, b);
    for (void *key = NULL; g_hash_table_iter_next(&keys, &key, NULL);) {
        g_autofree char *name = g_strndup(key, strcspn(key, "/"));
        if (!g_hash_table_contains(a, key) && g_hash_table_contains(only_in_a, name)) {
            return false;
        }
    }
    return true;
}
