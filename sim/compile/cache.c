#include "sim/compile/cache.h"

#include "sim/base/error.h"
#include "sim/compile/input_files.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

// An entry is a GVariant of the description, the inputs and the object, and then a hash of that. Every key has the
// checksum of our own sources, so no entry of another form is ever read.
#define ENTRY_TYPE "(s" INPUT_FILES_TYPE "ay)"
#define ENTRY_SUFFIX ".kernel"

enum { LIMIT_BYTES = 1 << 30, LONGEST_WAIT_US = 60 * G_USEC_PER_SEC, WAIT_STEP_US = 10000 };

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

void cache_key_add(GString *key, const char *const *texts)
{
    for (; texts && *texts; texts++) {
        g_string_append_printf(key, "%zu %s", strlen(*texts), *texts);
    }
    g_string_append_c(key, '\n');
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

static GVariant *read_entry(const char *path)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    guint hash = 0;
    if (!file || g_mapped_file_get_length(file) <= sizeof hash) {
        return NULL;
    }
    size_t body_bytes = g_mapped_file_get_length(file) - sizeof hash;
    memcpy(&hash, g_mapped_file_get_contents(file) + body_bytes, sizeof hash);
    g_autoptr(GBytes) whole = g_mapped_file_get_bytes(file);
    g_autoptr(GBytes) body = g_bytes_new_from_bytes(whole, 0, body_bytes);
    if (g_bytes_hash(body) != hash) {
        return NULL;
    }
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY_TYPE), body, FALSE));
}

static bool find(const char *path, compiled_object *compiled)
{
    g_autoptr(GVariant) entry = read_entry(path);
    if (!entry) {
        return false;
    }
    const char *description = NULL;
    g_autoptr(GVariant) inputs = NULL, object = NULL;
    g_variant_get(entry, "(&s@" INPUT_FILES_TYPE "@ay)", &description, &inputs, &object);
    GPtrArray *paths = input_files_check(inputs);
    if (!paths) {
        return false;
    }
    *compiled = (compiled_object){g_variant_get_data_as_bytes(object), g_strdup(description), paths};
    g_utime(path, NULL);
    return true;
}

static void store(const char *path, const compiled_object *compiled, int64_t started_us)
{
    GVariant *inputs = input_files_record(compiled->inputs, started_us);
    if (!inputs) {
        return;
    }
    GVariant *parts[] = {g_variant_new_string(compiled->description ? compiled->description : ""), inputs,
                         g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, compiled->object, TRUE)};
    g_autoptr(GVariant) entry = g_variant_ref_sink(g_variant_new_tuple(parts, G_N_ELEMENTS(parts)));
    g_autoptr(GBytes) body = g_variant_get_data_as_bytes(entry);
    guint hash = g_bytes_hash(body);
    g_autoptr(GByteArray) file = g_bytes_unref_to_array(g_steal_pointer(&body));
    g_byte_array_append(file, (const guint8 *)&hash, sizeof hash);
    if (g_file_set_contents_full(path, (const char *)file->data, file->len,
                                 G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, NULL)) {
        cache_trim(LIMIT_BYTES);
    }
}

// Whoever makes an entry locks one byte of a file, until closing it. A lock that is given up after a wait lets all the
// others go on at once, as they must if the compile has failed. The wait has an end, since the maker may be suspended.
static void lock_or_wait(int lock_file, const char *name)
{
    struct flock byte = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = g_str_hash(name), .l_len = 1};
    int waited_us = 0;
    while (fcntl(lock_file, F_OFD_SETLK, &byte) != 0 && errno == EAGAIN && waited_us < LONGEST_WAIT_US) {
        g_usleep(WAIT_STEP_US);
        waited_us += WAIT_STEP_US;
    }
    if (waited_us > 0) {
        byte.l_type = F_UNLCK;
        fcntl(lock_file, F_OFD_SETLK, &byte);
    }
}

static bool make_and_store(const char *path, object_maker *make, void *context, compiled_object *compiled, char **error)
{
    int64_t started_us = g_get_real_time();
    if (!make(context, compiled, error)) {
        return false;
    }
    store(path, compiled, started_us);
    return true;
}

bool cache_get(const char *key, object_maker *make, void *context, compiled_object *compiled, char **error)
{
    g_autofree char *folder = private_folder();
    if (!folder) {
        return make(context, compiled, error);
    }
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA1, key, -1);
    g_autofree char *path = g_strconcat(folder, "/", name, ENTRY_SUFFIX, NULL);
    if (find(path, compiled)) {
        return true;
    }
    g_autofree char *lock_path = g_build_filename(folder, ".lock", NULL);
    int lock_file = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    lock_or_wait(lock_file, name);
    bool has_object = find(path, compiled) || make_and_store(path, make, context, compiled, error);
    close(lock_file);
    return has_object;
}

static int64_t nanoseconds(struct timespec time)
{
    return time.tv_sec * 1000000000 + time.tv_nsec;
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
        if (strstr(name, ENTRY_SUFFIX) && stat(path, &status) == 0) {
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
