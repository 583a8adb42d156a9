// Opens a timeline, and says what is wrong with a file that is not one.
#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/base/folder.h"
#include "sim/timeline/timeline.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

// FNV-1a over 64-bit words, with a rotation that brings the high bits down. It keeps up with memory, which no
// checksum of GLib's does.
static uint64_t checksum(const void *image, size_t size_bytes)
{
    const uint64_t *words = image;
    uint64_t sum = UINT64_C(0xcbf29ce484222325);
    for (size_t i = sizeof(stored_header) / 8; i < size_bytes / 8; i++) {
        sum = ((sum << 29 | sum >> 35) ^ words[i]) * UINT64_C(0x100000001b3);
    }
    return sum;
}

void timeline_seal(void *image, size_t size_bytes)
{
    ((stored_header *)image)->checksum = checksum(image, size_bytes);
}

static bool check_header(const void *image, size_t size_bytes, char **error)
{
    if (size_bytes == 0) {
        return fail(error, "the timeline is cut off: the file is empty");
    }
    if (memcmp(image, TIMELINE_MAGIC, MIN(size_bytes, TIMELINE_MAGIC_BYTES)) != 0) {
        return fail(error, "not an aicsim timeline; `aicsim run --out DIR` writes one");
    }
    if (size_bytes < sizeof(stored_header)) {
        return fail(error, "the timeline is cut off within its header");
    }
    const stored_header *header = image;
    if (header->version > TIMELINE_VERSION) {
        return fail(error, "the timeline has format %" PRIu32 ", which is newer than the %d that this aicsim reads",
                    header->version, TIMELINE_VERSION);
    }
    if (header->version == 0 || header->table_bytes % 8 != 0 || header->table_bytes > UINT32_MAX ||
        header->event_count == AICSIM_NO_INDEX) {
        return fail(error, "the timeline is damaged: its header makes no sense");
    }
    uint64_t whole_bytes = sizeof *header + header->event_count * sizeof(stored_event) + header->table_bytes;
    if (size_bytes != whole_bytes) {
        return fail(error, "the timeline is %s: it has %zu bytes, and its header promises %" PRIu64,
                    size_bytes < whole_bytes ? "cut off" : "damaged", size_bytes, whole_bytes);
    }
    return header->checksum == checksum(image, size_bytes) ||
           fail(error, "the timeline is damaged: its checksum does not match");
}

static bool read_contents(aicsim_timeline *timeline, const stored_header *header, char **error)
{
    timeline->events = (const stored_event *)(header + 1);
    timeline->info.event_count = header->event_count;
    const char *text = (const char *)(timeline->events + header->event_count);
    if (g_utf8_validate_len(text, header->table_bytes, NULL)) {
        timeline->tables = cJSON_ParseWithLength(text, header->table_bytes);
    }
    if (!timeline->tables) {
        return fail(error, "its tables are not JSON");
    }
    return timeline_read_tables(timeline, error) && timeline_index(timeline, error);
}

aicsim_timeline *timeline_load(GBytes *image, char **error)
{
    aicsim_timeline *timeline = g_new0(aicsim_timeline, 1);
    timeline->image = image;
    timeline->allocations = g_ptr_array_new_with_free_func(g_free);
    size_t size_bytes = 0;
    const void *bytes = g_bytes_get_data(image, &size_bytes);
    if (check_header(bytes, size_bytes, error)) {
        if (read_contents(timeline, bytes, error)) {
            return timeline;
        }
        fail_within(error, "the timeline is damaged: ");
    }
    aicsim_timeline_destroy(timeline);
    return NULL;
}

aicsim_timeline *aicsim_timeline_parse(const void *bytes, size_t size_bytes, char **error)
{
    USE_C_LOCALE;
    return timeline_load(g_bytes_new(bytes, size_bytes), error);
}

// Read, not mapped: a copy such as scp makes writes over the file in place, under whoever has it open.
static GBytes *read_image(const char *path, char **error)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        fail(error, "%s",
             errno == ENOENT ? "the timeline is missing; `aicsim run --out DIR` writes one" : g_strerror(errno));
        return NULL;
    }
    if (!S_ISREG(status.st_mode)) {
        fail(error, "not an aicsim timeline, nor a regular file");
        return NULL;
    }
    g_autoptr(GError) problem = NULL;
    char *bytes = NULL;
    gsize size_bytes = 0;
    if (!g_file_get_contents(path, &bytes, &size_bytes, &problem)) {
        fail(error, "%s", problem->message);
        return NULL;
    }
    return g_bytes_new_take(bytes, size_bytes);
}

aicsim_timeline *aicsim_timeline_open(const char *path, char **error)
{
    USE_C_LOCALE;
    if (!folder_check_whole(path, error)) {
        return NULL;
    }
    g_autofree char *file =
        g_file_test(path, G_FILE_TEST_IS_DIR) ? g_build_filename(path, AICSIM_TIMELINE_FILE, NULL) : g_strdup(path);
    GBytes *image = read_image(file, error);
    aicsim_timeline *timeline = image ? timeline_load(image, error) : NULL;
    if (!timeline) {
        fail_within(error, "%s: ", file);
    }
    return timeline;
}

void aicsim_timeline_destroy(aicsim_timeline *timeline)
{
    if (!timeline) {
        return;
    }
    g_ptr_array_unref(timeline->allocations);
    cJSON_Delete(timeline->tables);
    g_bytes_unref(timeline->image);
    g_free(timeline);
}

void *timeline_allocate(aicsim_timeline *timeline, size_t count, size_t item_bytes)
{
    void *items = g_malloc0_n(MAX(count, 1), item_bytes);
    g_ptr_array_add(timeline->allocations, items);
    return items;
}

GBytes *timeline_image(const aicsim_timeline *timeline)
{
    return timeline->image;
}

const aicsim_timeline_info *aicsim_timeline_get_info(const aicsim_timeline *timeline)
{
    return &timeline->info;
}
