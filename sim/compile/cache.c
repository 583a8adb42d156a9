#include "sim/compile/cache.h"

#include "sim/base/error.h"

#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

// An entry is the checksum of the rest in hexadecimal, then a GVariant of the description, each input with its
// checksum, and the object. The version is part of the file's name, so other versions never meet.
#define ENTRY_TYPE "(sa(ays)ay)"
enum { ENTRY_VERSION = 2, CHECKSUM_LENGTH = 40 };

typedef struct {
    char *path;
    int64_t used_ns;
    uint64_t size_bytes;
} stored_entry;

bool compiled_object_read(compiled_object *compiled, const char *path, char **error)
{
    g_autoptr(GError) problem = NULL;
    char *contents = NULL;
    size_t size_bytes = 0;
    if (!g_file_get_contents(path, &contents, &size_bytes, &problem)) {
        return fail(error, "the compiler left no result: %s", problem->message);
    }
    compiled->object = g_bytes_new_take(contents, size_bytes);
    return true;
}

void compiled_object_clear(compiled_object *compiled)
{
    g_clear_pointer(&compiled->object, g_bytes_unref);
    g_clear_pointer(&compiled->description, g_free);
    g_clear_pointer(&compiled->inputs, g_ptr_array_unref);
}

// Entries are code that will run, so a folder that another user owns is not used.
static char *private_folder(void)
{
    g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "aicsim", NULL);
    struct stat status;
    if (g_mkdir_with_parents(folder, 0700) != 0 || stat(folder, &status) != 0 || status.st_uid != geteuid() ||
        ((status.st_mode & 077) && chmod(folder, 0700) != 0)) {
        return NULL;
    }
    return g_steal_pointer(&folder);
}

static char *checksum(const void *bytes, size_t size_bytes)
{
    return g_compute_checksum_for_data(G_CHECKSUM_SHA1, bytes, size_bytes);
}

static char *entry_path(const char *key)
{
    g_autofree char *folder = private_folder();
    g_autofree char *name = checksum(key, strlen(key));
    return folder ? g_strdup_printf("%s/%s.kernel%d", folder, name, ENTRY_VERSION) : NULL;
}

// Empty for a file that cannot be read.
static char *checksum_of_file(const char *path)
{
    g_autofree char *contents = NULL;
    size_t size_bytes = 0;
    return g_file_get_contents(path, &contents, &size_bytes, NULL) ? checksum(contents, size_bytes) : g_strdup("");
}

static gboolean inputs_are_unchanged(GVariantIter *inputs, GPtrArray *paths)
{
    const char *path = NULL, *recorded = NULL;
    while (g_variant_iter_next(inputs, "(^&ay&s)", &path, &recorded)) {
        g_autofree char *current = checksum_of_file(path);
        if (!g_str_equal(current, recorded)) {
            return FALSE;
        }
        g_ptr_array_add(paths, g_strdup(path));
    }
    return TRUE;
}

static GVariant *read_entry(const char *path)
{
    char *contents = NULL;
    size_t size_bytes = 0;
    if (!path || !g_file_get_contents(path, &contents, &size_bytes, NULL)) {
        return NULL;
    }
    g_autoptr(GBytes) file = g_bytes_new_take(contents, size_bytes);
    if (size_bytes <= CHECKSUM_LENGTH) {
        return NULL;
    }
    g_autoptr(GBytes) body = g_bytes_new_from_bytes(file, CHECKSUM_LENGTH, size_bytes - CHECKSUM_LENGTH);
    g_autofree char *actual = checksum(contents + CHECKSUM_LENGTH, size_bytes - CHECKSUM_LENGTH);
    return memcmp(actual, contents, CHECKSUM_LENGTH) == 0
               ? g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY_TYPE), body, FALSE))
               : NULL;
}

gboolean cache_find(const char *key, compiled_object *compiled)
{
    g_autofree char *path = entry_path(key);
    g_autoptr(GVariant) entry = read_entry(path);
    if (!entry) {
        return FALSE;
    }
    const char *description = NULL;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GVariantIter) inputs = NULL;
    g_autoptr(GVariant) object = NULL;
    g_variant_get(entry, "(&sa(ays)@ay)", &description, &inputs, &object);
    if (!inputs_are_unchanged(inputs, paths)) {
        return FALSE;
    }
    *compiled = (compiled_object){g_variant_get_data_as_bytes(object), g_strdup(description), g_steal_pointer(&paths)};
    g_utime(path, NULL);
    return TRUE;
}

static int64_t nanoseconds(struct timespec time)
{
    return time.tv_sec * 1000000000 + time.tv_nsec;
}

void cache_store(const char *key, const compiled_object *compiled, int64_t started_us)
{
    const GPtrArray *inputs = compiled->inputs;
    g_auto(GVariantBuilder) listed = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE("a(ays)"));
    for (guint i = 0; inputs && i < inputs->len; i++) {
        g_autofree char *sum = checksum_of_file(inputs->pdata[i]);
        struct stat status;
        if (stat(inputs->pdata[i], &status) == 0 && nanoseconds(status.st_ctim) / 1000 > started_us) {
            return;
        }
        g_variant_builder_add(&listed, "(^ays)", inputs->pdata[i], sum);
    }
    GVariant *object = g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, compiled->object, TRUE);
    const char *description = compiled->description ? compiled->description : "";
    g_autoptr(GVariant) entry = g_variant_ref_sink(g_variant_new("(sa(ays)@ay)", description, &listed, object));
    g_autofree char *sum = checksum(g_variant_get_data(entry), g_variant_get_size(entry));
    g_autoptr(GString) file = g_string_new(sum);
    g_string_append_len(file, g_variant_get_data(entry), (gssize)g_variant_get_size(entry));
    g_autofree char *path = entry_path(key);
    if (path &&
        g_file_set_contents_full(path, file->str, (gssize)file->len,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL)) {
        cache_trim(CACHE_LIMIT_BYTES);
    }
}

static int by_latest_use(const void *first, const void *second)
{
    int64_t first_ns = ((const stored_entry *)first)->used_ns, second_ns = ((const stored_entry *)second)->used_ns;
    return (first_ns < second_ns) - (first_ns > second_ns);
}

void cache_trim(uint64_t limit_bytes)
{
    g_autofree char *folder = private_folder();
    g_autoptr(GDir) listing = folder ? g_dir_open(folder, 0, NULL) : NULL;
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(stored_entry));
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        struct stat status;
        if (strstr(name, ".kernel") && stat(path, &status) == 0) {
            stored_entry entry = {g_steal_pointer(&path), nanoseconds(status.st_mtim), status.st_size};
            g_array_append_val(entries, entry);
        }
    }
    g_array_sort(entries, by_latest_use);
    uint64_t total_bytes = 0;
    for (guint i = 0; i < entries->len; i++) {
        const stored_entry *entry = &g_array_index(entries, stored_entry, i);
        total_bytes += entry->size_bytes;
        if (total_bytes > limit_bytes) {
            g_unlink(entry->path);
        }
        g_free(entry->path);
    }
}
