#include "sim/base/folder.h"

#include "sim/base/error.h"
#include "sim/base/path.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGING_NAME ".aicsim-staging"
// It is there for as long as a run's files are part old and part new.
#define INCOMPLETE_NAME ".aicsim-incomplete"

struct results_folder {
    char *path, *staging_path;
    results_kind kind;
    int fd, staging_fd;
    GPtrArray *added;  // names
    GStrv old_entries; // of the manifest
};

static bool fail_on(const results_folder *folder, const char *name, int cause, char **error)
{
    return fail(error, "cannot write %s/%s: %s", folder->path, name, g_strerror(cause));
}

static void empty_staging(const results_folder *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder->staging_path, 0, NULL);
    for (const char *name = NULL; listing && (name = g_dir_read_name(listing));) {
        unlinkat(folder->staging_fd, name, 0);
    }
}

static bool prepare(results_folder *folder, int lock_flags, char **error)
{
    if (g_mkdir_with_parents(folder->path, 0777) != 0 ||
        (folder->fd = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0) {
        return fail(error, "cannot make the folder %s: %s", folder->path, g_strerror(errno));
    }
    if (TEMP_FAILURE_RETRY(flock(folder->fd, LOCK_EX | lock_flags)) != 0 && errno == EWOULDBLOCK) {
        return fail(error, "another aicsim is writing in %s", folder->path);
    }
    if ((mkdirat(folder->fd, STAGING_NAME, 0777) != 0 && errno != EEXIST) ||
        (folder->staging_fd = openat(folder->fd, STAGING_NAME, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)) < 0) {
        return fail(error, "cannot write in %s: %s", folder->path, g_strerror(errno));
    }
    empty_staging(folder); // of a writer that was killed
    folder->old_entries = manifest_read(folder->path, error);
    return folder->old_entries != NULL;
}

static results_folder *open_locked(const char *path, results_kind kind, int lock_flags, char **error)
{
    g_autoptr(results_folder) folder = g_new(results_folder, 1);
    *folder = (results_folder){
        .path = g_strdup(path),
        .staging_path = g_build_filename(path, STAGING_NAME, NULL),
        .kind = kind,
        .fd = -1,
        .staging_fd = -1,
        .added = g_ptr_array_new_with_free_func(g_free),
    };
    return prepare(folder, lock_flags, error) ? g_steal_pointer(&folder) : NULL;
}

results_folder *folder_open(const char *path, results_kind kind, char **error)
{
    return open_locked(path, kind, 0, error);
}

results_folder *folder_open_if_free(const char *path, results_kind kind, char **error)
{
    return open_locked(path, kind, LOCK_NB, error);
}

void folder_close(results_folder *folder)
{
    if (folder->staging_fd >= 0) {
        empty_staging(folder);
        close(folder->staging_fd);
        unlinkat(folder->fd, STAGING_NAME, AT_REMOVEDIR);
    }
    if (folder->fd >= 0) {
        close(folder->fd);
    }
    g_ptr_array_unref(folder->added);
    g_strfreev(folder->old_entries);
    g_free(folder->staging_path);
    g_free(folder->path);
    g_free(folder);
}

static FILE *create_staged(results_folder *folder, const char *name, char **error)
{
    int fd = openat(folder->staging_fd, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (fd < 0) {
        fail_on(folder, name, errno, error);
        return NULL;
    }
    return fdopen(fd, "w");
}

// A full disk may show only when the data is forced out.
static bool close_staged(results_folder *folder, const char *name, FILE *file, char **error)
{
    bool written = !ferror(file) && fflush(file) == 0 && fdatasync(fileno(file)) == 0;
    int cause = errno;
    bool closed = fclose(file) == 0;
    return (written && closed) || fail_on(folder, name, written ? errno : cause, error);
}

bool folder_may_write(const results_folder *folder, const char *name, char **error)
{
    struct stat status;
    if (fstatat(folder->fd, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return true;
    }
    const char *why = "is there already, and aicsim did not write it";
    for (char **entry = folder->old_entries; *entry; entry++) {
        if (g_str_equal(entry_name(*entry), name)) {
            if (entry_is_unchanged(folder->path, *entry)) {
                return true;
            }
            why = "has been changed since aicsim wrote it";
        }
    }
    return fail(error, "%s/%s %s; move it, or choose another folder", folder->path, name, why);
}

FILE *folder_begin_file(results_folder *folder, const char *name, char **error)
{
    if (!folder_may_write(folder, name, error)) {
        return NULL;
    }
    g_ptr_array_add(folder->added, g_strdup(name));
    return create_staged(folder, name, error);
}

bool folder_end_file(results_folder *folder, FILE *file, char **error)
{
    return close_staged(folder, folder->added->pdata[folder->added->len - 1], file, error);
}

bool folder_add_file(results_folder *folder, const char *name, const void *bytes, size_t size_bytes, char **error)
{
    FILE *file = folder_begin_file(folder, name, error);
    if (!file) {
        return false;
    }
    fwrite(bytes, 1, size_bytes, file);
    return folder_end_file(folder, file, error);
}

static bool is_of_kind(const char *entry, results_kind kind)
{
    return results_kind_of(entry_name(entry)) == kind;
}

static bool stage_text(results_folder *folder, const char *name, const char *text, char **error)
{
    FILE *file = create_staged(folder, name, error);
    if (!file) {
        return false;
    }
    fputs(text, file);
    return close_staged(folder, name, file, error);
}

// While the files move, the manifest lists both the old and the new, so that neither could be taken for the user's.
static bool stage_manifests(results_folder *folder, char **error)
{
    g_autoptr(GString) after = g_string_new(MANIFEST_HEADER "\n");
    for (guint i = 0; i < folder->added->len; i++) {
        g_autofree char *entry = manifest_entry(folder->staging_path, folder->added->pdata[i]);
        g_string_append_printf(after, "%s\n", entry);
    }
    g_autoptr(GString) during = g_string_new(after->str);
    for (char **entry = folder->old_entries; *entry; entry++) {
        g_string_append_printf(during, "%s\n", *entry);
        if (!is_of_kind(*entry, folder->kind)) {
            g_string_append_printf(after, "%s\n", *entry);
        }
    }
    return stage_text(folder, ".during", during->str, error) && stage_text(folder, ".after", after->str, error) &&
           stage_text(folder, INCOMPLETE_NAME, "", error);
}

// A file of ours that somebody has changed since is theirs.
static GPtrArray *find_stale(const results_folder *folder)
{
    GPtrArray *stale = g_ptr_array_new();
    for (char **entry = folder->old_entries; *entry; entry++) {
        const char *name = entry_name(*entry);
        bool is_replaced = g_ptr_array_find_with_equal_func(folder->added, name, g_str_equal, NULL);
        if (is_of_kind(*entry, folder->kind) && !is_replaced && entry_is_unchanged(folder->path, *entry)) {
            g_ptr_array_add(stale, (char *)name);
        }
    }
    return stale;
}

static bool move_in(results_folder *folder, const char *staged_name, const char *name, char **error)
{
    return renameat(folder->staging_fd, staged_name, folder->fd, name) == 0 || fail_on(folder, name, errno, error);
}

// The old files all go first, so that not even a reader that knows nothing of the mark finds old beside new.
static bool swap_files(results_folder *folder, const GPtrArray *stale, char **error)
{
    bool is_marked = folder->kind == RESULTS_OF_RUN;
    if (!move_in(folder, ".during", MANIFEST_NAME, error) ||
        (is_marked && !move_in(folder, INCOMPLETE_NAME, INCOMPLETE_NAME, error))) {
        return false;
    }
    for (guint i = folder->added->len; i-- > 0;) {
        // Freeing a large file takes time. Moved aside, it is freed later, and the swap takes microseconds.
        g_autofree char *aside = g_strdup_printf(".old-%u", i);
        renameat(folder->fd, folder->added->pdata[i], folder->staging_fd, aside);
    }
    for (guint i = 0; i < stale->len; i++) {
        unlinkat(folder->fd, stale->pdata[i], 0);
    }
    for (guint i = 0; i < folder->added->len; i++) {
        if (!move_in(folder, folder->added->pdata[i], folder->added->pdata[i], error)) {
            return false;
        }
    }
    if (is_marked) {
        unlinkat(folder->fd, INCOMPLETE_NAME, 0);
    }
    return move_in(folder, ".after", MANIFEST_NAME, error);
}

bool folder_commit(results_folder *folder, char **error)
{
    if (!stage_manifests(folder, error)) {
        return false;
    }
    g_autoptr(GPtrArray) stale = find_stale(folder);
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool swapped = swap_files(folder, stale, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (!swapped) {
        return false;
    }
    empty_staging(folder);
    g_ptr_array_set_size(folder->added, 0);
    g_strfreev(folder->old_entries);
    folder->old_entries = manifest_read(folder->path, error);
    return folder->old_entries != NULL;
}

void folder_remove(const char *path)
{
    results_folder *folder = folder_open(path, RESULTS_OF_RUN, NULL);
    if (folder) {
        if (folder_commit(folder, NULL) && !*folder->old_entries) {
            unlinkat(folder->fd, MANIFEST_NAME, 0);
        }
        folder_close(folder);
        rmdir(path);
    }
}

bool folder_spares(const char *path, results_kind kind, const char *const *files_read, char **error)
{
    g_auto(GStrv) entries = manifest_read(path, NULL);
    for (char **entry = entries; entry && *entry; entry++) {
        g_autofree char *ours = g_build_filename(path, entry_name(*entry), NULL);
        for (const char *const *file = files_read; *file; file++) {
            if (is_of_kind(*entry, kind) && path_is_same_file(ours, *file)) {
                return fail(error,
                            "%s is read as input, and the new results in %s would replace or remove it; copy it "
                            "elsewhere, or choose another folder",
                            ours, path);
            }
        }
    }
    return true;
}

bool folder_lists_file(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_auto(GStrv) entries = manifest_read(folder, NULL);
    for (char **entry = entries; entry && *entry; entry++) {
        if (g_str_equal(entry_name(*entry), name)) {
            return true;
        }
    }
    return false;
}

bool folder_check_whole(const char *path, char **error)
{
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = is_folder ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *mark = g_build_filename(folder, INCOMPLETE_NAME, NULL);
    if (g_file_test(mark, G_FILE_TEST_EXISTS) && (is_folder || folder_lists_file(path))) {
        return fail(error, "the results in %s are incomplete: aicsim was killed as it wrote them; run it again",
                    folder);
    }
    return true;
}
