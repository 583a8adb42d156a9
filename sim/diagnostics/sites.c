#include "sim/diagnostics/sites.h"

#include "sim/base/text.h"

#include <string.h>

typedef struct {
    const void *pc;
    uint32_t caller;
    uint32_t canonical;
    bool resolved;
    int frame_count;
    source_frame *frames;
    const char *call;
    bool in_tensor_api, in_high_level_call;
} site_entry;

typedef struct {
    const void *pc;
    uint32_t caller;
    uint32_t site; // SITE_NONE if the slot is free
} site_slot;

struct site_table {
    site_resolver resolver;
    void *resolver_context;
    GArray *entries; // site_entry, by number
    // Open addressing by (caller, pc), since every instruction looks its site up.
    site_slot *slots;
    uint32_t slot_mask;
    GStringChunk *strings;
    GHashTable *site_by_frames; // their text -> the canonical site
    GHashTable *lines_by_path;
    source_frame launch; // it has no path unless it was given
};

enum { FIRST_SLOT_COUNT = 1024 };

static site_entry *entry_of(const site_table *sites, uint32_t site)
{
    return &g_array_index(sites->entries, site_entry, site);
}

site_table *sites_create(site_resolver resolver, void *resolver_context)
{
    site_table *sites = g_new(site_table, 1);
    *sites = (site_table){
        .resolver = resolver,
        .resolver_context = resolver_context,
        .entries = g_array_new(false, true, sizeof(site_entry)),
        .slots = g_new0(site_slot, FIRST_SLOT_COUNT),
        .slot_mask = FIRST_SLOT_COUNT - 1,
        .strings = g_string_chunk_new(1024),
        .site_by_frames = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .lines_by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref),
    };
    site_entry none = {.resolved = true};
    g_array_append_val(sites->entries, none);
    return sites;
}

void sites_destroy(site_table *sites)
{
    if (!sites) {
        return;
    }
    for (uint32_t site = 0; site < sites->entries->len; site++) {
        g_free(entry_of(sites, site)->frames);
    }
    g_array_unref(sites->entries);
    g_free(sites->slots);
    g_string_chunk_free(sites->strings);
    g_hash_table_unref(sites->site_by_frames);
    g_hash_table_unref(sites->lines_by_path);
    g_free(sites);
}

static inline site_slot *slot_of(const site_table *sites, uint32_t caller, const void *pc)
{
    uint64_t hash = ((uintptr_t)pc + ((uint64_t)caller << 24)) * UINT64_C(0x9e3779b97f4a7c15);
    for (uint32_t position = (uint32_t)(hash >> 40);; position++) {
        site_slot *slot = &sites->slots[position & sites->slot_mask];
        if ((slot->pc == pc && slot->caller == caller) || slot->site == SITE_NONE) {
            return slot;
        }
    }
}

static void grow_slots(site_table *sites)
{
    g_free(sites->slots);
    sites->slot_mask = sites->slot_mask * 2 + 1;
    sites->slots = g_new0(site_slot, sites->slot_mask + 1);
    for (uint32_t site = 1; site < sites->entries->len; site++) {
        const site_entry *entry = entry_of(sites, site);
        *slot_of(sites, entry->caller, entry->pc) = (site_slot){entry->pc, entry->caller, site};
    }
}

G_GNUC_NO_INLINE static uint32_t add_site(site_table *sites, uint32_t caller_site, const void *pc, site_slot *slot)
{
    uint32_t site = sites->entries->len;
    *slot = (site_slot){pc, caller_site, site};
    site_entry entry = {.pc = pc, .caller = caller_site};
    g_array_append_val(sites->entries, entry);
    if (site > sites->slot_mask / 4) {
        grow_slots(sites);
    }
    return site;
}

uint32_t sites_intern(site_table *sites, uint32_t caller_site, const void *pc)
{
    site_slot *slot = slot_of(sites, caller_site, pc);
    return slot->site != SITE_NONE ? slot->site : add_site(sites, caller_site, pc, slot);
}

uint32_t sites_caller(const site_table *sites, uint32_t site)
{
    return entry_of(sites, site)->caller;
}

uint32_t sites_count(const site_table *sites)
{
    return sites->entries->len;
}

static const char *keep(site_table *sites, const char *text)
{
    return g_string_chunk_insert_const(sites->strings, text ? text : "");
}

static source_frame keep_frame(site_table *sites, source_frame frame)
{
    frame.path = keep(sites, frame.path);
    frame.file = keep(sites, frame.file);
    frame.function = keep(sites, frame.function);
    return frame;
}

void sites_set_launch(site_table *sites, const source_frame *launch)
{
    sites->launch = keep_frame(sites, *launch);
}

static const source_frame *first_user_frame(const source_frame *frames, int count)
{
    for (int i = 0; i < count; i++) {
        if (!frames[i].in_library) {
            return &frames[i];
        }
    }
    return NULL;
}

// A runaway recursion makes a chain of sites as deep as the stack.
enum { MAX_FRAMES = 24 };

static void note_call(site_table *sites, site_entry *entry, const source_frame *frame)
{
    bool is_operator = g_str_has_prefix(frame->function, "operator");
    g_autofree char *name = g_strndup(frame->function, strcspn(frame->function, is_operator ? "" : "<"));
    entry->call = g_str_has_prefix(name, "aicsim_") ? NULL : keep(sites, name);
    entry->in_tensor_api = frame->in_tensor_api;
    entry->in_high_level_call = frame->in_high_level_call;
}

static site_entry *resolve(site_table *sites, uint32_t site)
{
    site_entry *entry = entry_of(sites, site);
    if (entry->resolved) {
        return entry;
    }
    GArray *frames = g_array_new(false, false, sizeof(source_frame));
    for (uint32_t at = site; at != SITE_NONE && frames->len < MAX_FRAMES; at = sites_caller(sites, at)) {
        g_autoptr(GArray) found = g_array_new(false, false, sizeof(source_frame));
        sites->resolver(sites->resolver_context, entry_of(sites, at)->pc, found);
        for (guint i = 0; i < found->len; i++) {
            source_frame frame = keep_frame(sites, g_array_index(found, source_frame, i));
            if (!frame.in_header) {
                g_array_append_val(frames, frame);
            } else if (frames->len == 0) {
                note_call(sites, entry, &frame);
            }
        }
    }
    if (sites->launch.path && !first_user_frame((const source_frame *)frames->data, (int)frames->len)) {
        g_array_append_val(frames, sites->launch);
    }
    entry->resolved = true;
    entry->frame_count = (int)frames->len;
    entry->frames = (source_frame *)g_array_free(frames, false);
    return entry;
}

const source_frame *sites_frames(site_table *sites, uint32_t site, int *frame_count)
{
    const site_entry *entry = resolve(sites, site);
    *frame_count = entry->frame_count;
    return entry->frames;
}

const char *sites_call(site_table *sites, uint32_t site)
{
    return resolve(sites, site)->call;
}

bool sites_in_tensor_api(site_table *sites, uint32_t site)
{
    const site_entry *entry = entry_of(sites, site);
    return entry->resolved ? entry->in_tensor_api : resolve(sites, site)->in_tensor_api;
}

bool sites_in_high_level_call(site_table *sites, uint32_t site)
{
    return resolve(sites, site)->in_high_level_call;
}

const source_frame *sites_user_frame(site_table *sites, uint32_t site)
{
    const site_entry *entry = resolve(sites, site);
    return first_user_frame(entry->frames, entry->frame_count);
}

uint32_t sites_canonical(site_table *sites, uint32_t site)
{
    if (site == SITE_NONE || entry_of(sites, site)->canonical != SITE_NONE) {
        return entry_of(sites, site)->canonical;
    }
    int count = 0;
    const source_frame *frames = sites_frames(sites, site, &count);
    g_autoptr(GString) key = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        g_string_append_printf(key, "%s:%d\n", frames[i].path, frames[i].line);
    }
    uint32_t canonical = GPOINTER_TO_UINT(g_hash_table_lookup(sites->site_by_frames, key->str));
    if (canonical == SITE_NONE) {
        canonical = site;
        g_hash_table_insert(sites->site_by_frames, g_strdup(key->str), GUINT_TO_POINTER(site));
    }
    return entry_of(sites, site)->canonical = canonical;
}

static GPtrArray *read_lines(const char *path)
{
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) read = text_read_lines(path);
    for (char **line = read; *line; line++) {
        g_ptr_array_add(lines, g_strdup(*line));
    }
    return lines;
}

const char *sites_whole_line(site_table *sites, const source_frame *frame)
{
    GPtrArray *lines = g_hash_table_lookup(sites->lines_by_path, frame->path);
    if (!lines) {
        lines = read_lines(frame->path);
        g_hash_table_insert(sites->lines_by_path, g_strdup(frame->path), lines);
    }
    return frame->line >= 1 && (guint)frame->line <= lines->len ? lines->pdata[frame->line - 1] : "";
}

const char *sites_line_text(site_table *sites, const source_frame *frame)
{
    const char *line = sites_whole_line(sites, frame);
    while (g_ascii_isspace(*line)) {
        line++;
    }
    return line;
}
