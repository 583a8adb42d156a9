#include "sim/compile/built.h"

#include "sim/base/data.h"
#include "sim/base/path.h"
#include "sim/compile/folders.h"

#include <sys/mman.h>
#include <unistd.h>

enum { STRING_CHUNK_BYTES = 1024, MOST_KEPT_BUILDS = 8 };

static _Thread_local bool keeps_builds;
static _Thread_local GQueue kept_builds; // the one that was used last comes first

static char *key_of(const kernel_source *source, build_kind kind)
{
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%d %d %d %p\n", kind, source->runs_long, source->own_folder_count,
                    (const void *)source->architecture);
    const char *const texts[] = {source->path, source->base_folder, source->entry, source->prelude};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        cache_key_add(key, (const char *const[]){texts[i], NULL});
    }
    cache_key_add(key, source->defines);
    cache_key_add(key, source->include_folders);
    cache_key_add(key, source->more_paths);
    return g_string_free(key, false);
}

static built_code *build(const kernel_source *source, build_kind kind, const char *key, char **error)
{
    compiled_object compiled = {0};
    if (!build_object(source, kind, &compiled, error)) {
        compiled_object_clear(&compiled);
        return NULL;
    }
    built_code *built = g_rc_box_new(built_code);
    *built = (built_code){
        .key = g_strdup(key),
        .path = g_strdup(source->path),
        .base_folder = path_tidy(source->base_folder ? source->base_folder : "."),
        .library_folders = folders_of_libraries(source),
        .compiled = compiled,
        .description = cJSON_Parse(compiled.description),
        .strings = g_string_chunk_new(STRING_CHUNK_BYTES),
        .debug_file = -1,
        .frames_by_address = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
    };
    return built;
}

static void clear(void *data)
{
    built_code *built = data;
    g_hash_table_unref(built->frames_by_address);
    if (built->debug) {
        debug_info_close(built->debug);
        close(built->debug_file);
    }
    g_string_chunk_free(built->strings);
    cJSON_Delete(built->description);
    compiled_object_clear(&built->compiled);
    g_strfreev(built->library_folders);
    g_free(built->base_folder);
    g_free(built->path);
    g_free(built->key);
}

void built_code_release(built_code *built)
{
    g_rc_box_release_full(built, clear);
}

static void keep_at_most(guint count)
{
    while (kept_builds.length > count) {
        built_code_release(g_queue_pop_tail(&kept_builds));
    }
}

void kernel_keep_builds(bool keeps)
{
    keeps_builds = keeps;
    keep_at_most(keeps ? MOST_KEPT_BUILDS : 0);
}

static built_code *take_kept(const char *key)
{
    for (GList *link = kept_builds.head; link; link = link->next) {
        built_code *built = link->data;
        if (g_str_equal(built->key, key)) {
            g_queue_delete_link(&kept_builds, link);
            return built;
        }
    }
    return NULL;
}

built_code *built_code_find(const kernel_source *source, build_kind kind, char **error)
{
    g_autofree char *key = key_of(source, kind);
    built_code *built = take_kept(key);
    if (!built) {
        built = build(source, kind, key, error);
    }
    if (built && keeps_builds) {
        g_queue_push_head(&kept_builds, g_rc_box_acquire(built));
        keep_at_most(MOST_KEPT_BUILDS);
    }
    return built;
}

int built_code_copy(const built_code *built)
{
    size_t size_bytes = 0;
    const void *bytes = g_bytes_get_data(built->compiled.object, &size_bytes);
    int file = memfd_create("aicsim-kernel", MFD_CLOEXEC);
    if (file >= 0 && write(file, bytes, size_bytes) != (ssize_t)size_bytes) {
        close(file);
        return -1;
    }
    return file;
}

debug_info *built_code_debug_info(built_code *built)
{
    if (!built->debug) {
        built->debug_file = built_code_copy(built);
        built->debug = debug_info_open(built->debug_file);
    }
    return built->debug;
}

static const char *within_data(const char *path, const char *name)
{
    g_autofree char *folder = data_path(name);
    return folders_path_within(path, folder);
}

static void place_frame(const built_code *built, source_frame *frame)
{
    const char *own = folders_path_within(frame->path, built->base_folder);
    const char *bundled = within_data(frame->path, "kernels");
    const char *included = folders_path_within_any(frame->path, built->library_folders);
    frame->in_header = within_data(frame->path, "device") || within_data(frame->path, "generated");
    frame->in_tensor_api = within_data(frame->path, "device/ascendc");
    frame->in_high_level_call = within_data(frame->path, "device/ascendc/advanced");
    frame->in_library = included || (bundled && folders_path_within(bundled, "lib"));
    if (own && !frame->in_library) {
        frame->file = own;
    } else if (included) {
        frame->file = included;
    } else {
        frame->file = bundled ? bundled : frame->path;
    }
}

static GArray *resolve_frames(built_code *built, uint64_t address)
{
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(source_frame));
    debug_info_frames(built_code_debug_info(built), address, found);
    GArray *frames = g_array_new(false, false, sizeof(source_frame));
    for (guint i = 0; i < found->len; i++) {
        source_frame frame = g_array_index(found, source_frame, i);
        g_autofree char *path = frame.path ? path_tidy(frame.path) : NULL;
        if (path && !folders_hold_system_header(path)) {
            frame.path = g_string_chunk_insert_const(built->strings, path);
            place_frame(built, &frame);
            g_array_append_val(frames, frame);
        }
    }
    return frames;
}

const GArray *built_code_frames(built_code *built, uint64_t address)
{
    GArray *frames = g_hash_table_lookup(built->frames_by_address, GSIZE_TO_POINTER(address));
    if (!frames) {
        frames = resolve_frames(built, address);
        g_hash_table_insert(built->frames_by_address, GSIZE_TO_POINTER(address), frames);
    }
    return frames;
}
