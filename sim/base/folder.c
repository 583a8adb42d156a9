#include "sim/base/folder.h"

#include "sim/base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define STAGING_NAME ".aicsim-staging"
// A header line, then "FINGERPRINT NAME" for each file.
#define MANIFEST_NAME ".aicsim-files"
#define MANIFEST_HEADER "aicsim files 1"

enum { FINGERPRINT_SAMPLE_BYTES = 16384 };

struct results_folder {
    char *path, *staging_path;
    int fd, staging_fd;
    GPtrArray *added;  // names
    GStrv old_entries; // lines of the manifest
};

static bool fail_on(const results_folder *folder, const char *name, int cause, char **error)
{
    return fail(error, "cannot write %s/%s: %s", folder->path, name, g_strerror(cause));
}

// The size and both ends: enough to notice a file that somebody has replaced, and it survives copying the folder.
static char *manifest_entry(int folder_fd, const char *name)
{
    int fd = openat(folder_fd, name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    off_t size_bytes = lseek(fd, 0, SEEK_END);
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    const off_t offsets[] = {0, MAX(size_bytes - FINGERPRINT_SAMPLE_BYTES, 0)};
    for (size_t i = 0; fd >= 0 && i < G_N_ELEMENTS(offsets); i++) {
        guchar sample[FINGERPRINT_SAMPLE_BYTES];
        ssize_t read_bytes = pread(fd, sample, sizeof sample, offsets[i]);
        g_checksum_update(sum, sample, MAX(read_bytes, 0));
    }
    if (fd >= 0) {
        close(fd);
    }
    return g_strdup_printf("%lld:%s %s", (long long)size_bytes, g_checksum_get_string(sum), name);
}

// NULL for a line that does not name a file of this folder.
static const char *entry_name(const char *entry)
{
    const char *space = strchr(entry, ' ');
    return space && strchr(entry, ':') && !strchr(entry, '/') ? space + 1 : NULL;
}

static bool read_manifest(results_folder *folder, char **error)
{
    g_autofree char *path = g_build_filename(folder->path, MANIFEST_NAME, NULL);
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL) && !g_str_has_prefix(text, MANIFEST_HEADER "\n")) {
        return fail(error, "%s is damaged, or from a newer aicsim; choose another folder", path);
    }
    folder->old_entries = g_strsplit(text ? text : "", "\n", -1);
    return true;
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
    return read_manifest(folder, error);
}

static results_folder *open_locked(const char *path, int lock_flags, char **error)
{
    g_autoptr(results_folder) folder = g_new(results_folder, 1);
    *folder = (results_folder){
        .path = g_strdup(path),
        .staging_path = g_build_filename(path, STAGING_NAME, NULL),
        .fd = -1,
        .staging_fd = -1,
        .added = g_ptr_array_new_with_free_func(g_free),
    };
    return prepare(folder, lock_flags, error) ? g_steal_pointer(&folder) : NULL;
}

results_folder *folder_open(const char *path, char **error)
{
    return open_locked(path, 0, error);
}

results_folder *folder_open_if_free(const char *path, char **error)
{
    return open_locked(path, LOCK_NB, error);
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

static bool may_replace(const results_folder *folder, const char *name)
{
    struct stat status;
    if (fstatat(folder->fd, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return true;
    }
    for (char **entry = folder->old_entries; *entry; entry++) {
        if (g_strcmp0(entry_name(*entry), name) == 0) {
            return !S_ISDIR(status.st_mode);
        }
    }
    return false;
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
    return may_replace(folder, name) ||
           fail(error, "%s/%s is there already, and aicsim did not write it; move it, or choose another folder",
                folder->path, name);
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

static bool stage_manifest(results_folder *folder, const char *name, bool with_old_entries, char **error)
{
    FILE *file = create_staged(folder, name, error);
    if (!file) {
        return false;
    }
    fputs(MANIFEST_HEADER "\n", file);
    for (guint i = 0; i < folder->added->len; i++) {
        g_autofree char *entry = manifest_entry(folder->staging_fd, folder->added->pdata[i]);
        fprintf(file, "%s\n", entry);
    }
    for (char **entry = folder->old_entries; with_old_entries && *entry; entry++) {
        if (entry_name(*entry)) {
            fprintf(file, "%s\n", *entry);
        }
    }
    return close_staged(folder, name, file, error);
}

// A file of ours that somebody has changed since is theirs.
static GPtrArray *find_stale(const results_folder *folder)
{
    GPtrArray *stale = g_ptr_array_new();
    for (char **entry = folder->old_entries; *entry; entry++) {
        const char *name = entry_name(*entry);
        if (name && !g_ptr_array_find_with_equal_func(folder->added, name, g_str_equal, NULL)) {
            g_autofree char *present = manifest_entry(folder->fd, name);
            if (strcmp(present, *entry) == 0) {
                g_ptr_array_add(stale, (char *)name);
            }
        }
    }
    return stale;
}

static bool move_in(results_folder *folder, const char *staged_name, const char *name, char **error)
{
    return renameat(folder->staging_fd, staged_name, folder->fd, name) == 0 || fail_on(folder, name, errno, error);
}

// While the files move, the manifest lists both the old and the new, so that neither could be taken for the user's.
static bool swap_files(results_folder *folder, const GPtrArray *stale, char **error)
{
    bool moved = move_in(folder, ".both", MANIFEST_NAME, error);
    for (guint i = 0; moved && i < folder->added->len; i++) {
        moved = move_in(folder, folder->added->pdata[i], folder->added->pdata[i], error);
    }
    for (guint i = 0; moved && i < stale->len; i++) {
        unlinkat(folder->fd, stale->pdata[i], 0);
    }
    return moved && move_in(folder, ".new", MANIFEST_NAME, error);
}

bool folder_commit(results_folder *folder, char **error)
{
    if (!stage_manifest(folder, ".both", true, error) || !stage_manifest(folder, ".new", false, error)) {
        return false;
    }
    g_autoptr(GPtrArray) stale = find_stale(folder);
    // Freeing a large file takes time. With a second link that happens later, and the swap takes microseconds.
    for (guint i = 0; i < folder->added->len; i++) {
        g_autofree char *link_name = g_strdup_printf(".old-%u", i);
        int linked = linkat(folder->fd, folder->added->pdata[i], folder->staging_fd, link_name, 0);
        (void)linked;
    }
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    bool swapped = swap_files(folder, stale, error);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return swapped;
}

void folder_remove(const char *path)
{
    results_folder *folder = folder_open(path, NULL);
    if (folder) {
        if (folder_commit(folder, NULL)) {
            unlinkat(folder->fd, MANIFEST_NAME, 0);
        }
        folder_close(folder);
        rmdir(path);
    }
}
