#include "sim/check/scalar_cache.h"

#include "sim/base/bitset.h"
#include "sim/check/wording.h"

enum { LINE_BYTES = ISA_SCALAR_LINE_BYTES };

typedef struct gm_line gm_line;

// What one core's cache holds of a line.
typedef struct line_copy {
    gm_line *line;
    struct line_copy *next; // of the same line
    int core;
    guint position; // in its core's cache
    bool is_dirty;
    uint64_t read_bytes;  // a bit for each that was loaded since the line was fetched
    uint64_t stale_bytes; // a bit for each that someone else may have written since the line was fetched
    memory_access overtaken_by;
} line_copy;

struct gm_line {
    uint64_t address; // first, as the key
    line_copy *copies;
    // The latest program to store to it from scalar code.
    uint64_t stored_bytes;
    memory_access store, flush;
    bool is_flushed;
};

// A store that stayed in the cache while its core went on to other work.
typedef struct {
    touch store;
    bool precedes_wait; // for another core
} late_store;

struct scalar_cache {
    const checker_setup *setup;
    const gm_history *history;
    const signal_table *signals;
    GArray *late_stores; // late_store
    int tensor_count, core_count;
    GHashTable *lines;
    bitset *known_lines; // of each tensor; empty until its first scalar access
    GPtrArray **copies;  // of each core
};

scalar_cache *scalar_cache_create(const checker_setup *setup, const gm_history *history, const signal_table *signals)
{
    scalar_cache *cache = g_new(scalar_cache, 1);
    *cache = (scalar_cache){.setup = setup,
                            .history = history,
                            .signals = signals,
                            .late_stores = g_array_new(false, false, sizeof(late_store)),
                            .tensor_count = setup->regions->tensor_count,
                            .core_count = setup->topology->core_count,
                            .lines = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
                            .known_lines = g_new0(bitset, setup->regions->tensor_count),
                            .copies = g_new(GPtrArray *, setup->topology->core_count)};
    for (int core = 0; core < cache->core_count; core++) {
        cache->copies[core] = g_ptr_array_new_with_free_func(g_free);
    }
    return cache;
}

void scalar_cache_destroy(scalar_cache *cache)
{
    for (int core = 0; core < cache->core_count; core++) {
        g_ptr_array_unref(cache->copies[core]);
    }
    for (int tensor = 0; tensor < cache->tensor_count; tensor++) {
        bitset_finish(&cache->known_lines[tensor]);
    }
    g_array_unref(cache->late_stores);
    g_hash_table_unref(cache->lines);
    g_free(cache->copies);
    g_free(cache->known_lines);
    g_free(cache);
}

static byte_box span_of(const gm_line *line, uint64_t bytes)
{
    return box_of_range(line->address + __builtin_ctzll(bytes), line->address + LINE_BYTES - __builtin_clzll(bytes));
}

static label name_bytes(const scalar_cache *cache, const memory_access *by, const gm_line *line, uint64_t bytes)
{
    byte_box span = span_of(line, bytes);
    return wording_bytes(cache->setup, by, (byte_range){span.begin, span.end});
}

static bool is_polled(const scalar_cache *cache, const gm_line *line)
{
    return cache->setup->may_poll &&
           signals_are_polled(cache->signals, (byte_range){line->address, line->address + LINE_BYTES});
}

static finding heading(const char *rule)
{
    return (finding){.kind = FINDING_COHERENCE, .severity = SEVERITY_ERROR, .rule = rule};
}

static bool is_repeat(const scalar_cache *cache, const char *rule, const memory_access *first,
                      const memory_access *second)
{
    return findings_repeat(cache->setup->findings, FINDING_COHERENCE, rule, first->site, second->site);
}

static void report_shared_line(const scalar_cache *cache, const gm_line *line, const touch *store, const touch *other)
{
    if (is_repeat(cache, "shared-line", &store->by, &other->by) ||
        is_repeat(cache, "shared-line", &other->by, &store->by)) {
        return;
    }
    bool one_program = access_same_program(&store->by, &other->by);
    wording_report(
        cache->setup, heading("shared-line"),
        (party[]){{&store->by, &store->box, NULL}, {&other->by, &other->box, NULL}, {0}},
        g_strdup_printf("%s write to one 64-byte cache line, %s; the scalar cache writes back the whole line, "
                        "so one can undo the other",
                        other->by.form != NULL ? "the scalar code and a copy" : "two cores' scalar stores",
                        name_bytes(cache, &store->by, line, UINT64_MAX).text),
        g_strdup(one_program ? "keep the two 64 bytes apart, or order them and call asc_dcci_single between"
                             : "pad each core's bytes to a 64-byte line of their own, or store through UB"));
}

static void report_unflushed(const scalar_cache *cache, const gm_line *line, const touch *read, uint64_t bytes)
{
    if (is_repeat(cache, "unflushed", &read->by, &line->store)) {
        return;
    }
    byte_box stored = span_of(line, line->stored_bytes);
    wording_report(cache->setup, heading("unflushed"),
                   (party[]){{&read->by, &read->box, NULL}, {&line->store, &stored, NULL}, {0}},
                   g_strdup_printf("%s reads %s while a scalar store to them may still be in the cache of %s",
                                   wording_actor(cache->setup, &read->by),
                                   name_bytes(cache, &read->by, line, bytes).text,
                                   core_label(&cache->setup->topology->cores[line->store.core]).text),
                   g_strdup_printf("flush the line with asc_dcci_single after %s and before the data are handed on",
                                   wording_line(cache->setup, line->store.site, read->by.site).text));
}

static void report_stale(const scalar_cache *cache, const line_copy *copy, const touch *read, uint64_t bytes)
{
    if (is_repeat(cache, "stale", &read->by, &copy->overtaken_by)) {
        return;
    }
    byte_box written = span_of(copy->line, copy->stale_bytes);
    wording_report(cache->setup, heading("stale"),
                   (party[]){{&read->by, &read->box, NULL}, {&copy->overtaken_by, &written, NULL}, {0}},
                   g_strdup_printf("the scalar code may read old values of %s: their line was in its cache before they "
                                   "were written",
                                   name_bytes(cache, &read->by, copy->line, bytes).text),
                   g_strdup_printf("drop the line with asc_dcci_single before %s, %s",
                                   wording_line(cache->setup, read->by.site, read->by.site).text,
                                   is_polled(cache, copy->line) ? "in every turn of the loop"
                                                                : "after the wait for the new data"));
}

// Whether the line's latest scalar store is hidden from this access, or may yet be written back over it.
static bool is_store_pending(const scalar_cache *cache, const gm_line *line, const viewpoint *view,
                             const memory_access *by)
{
    if (line->stored_bytes == 0 || (by->strand == STRAND_ISSUE && access_same_program(by, &line->store))) {
        return false;
    }
    // A poll that has seen the store has seen its flush.
    if (is_polled(cache, line)) {
        return !viewpoint_knows(view, &line->store);
    }
    return !line->is_flushed || !viewpoint_follows(view, &line->flush);
}

static void meet_line(const scalar_cache *cache, gm_line *line, const viewpoint *view, const touch *access,
                      uint64_t bytes)
{
    if (!access->by.write) {
        // A read that is not even ordered after the store is a race, and reported as one.
        if ((bytes & line->stored_bytes) && is_store_pending(cache, line, view, &access->by) &&
            viewpoint_knows(view, &line->store)) {
            report_unflushed(cache, line, access, bytes & line->stored_bytes);
        }
        return;
    }
    if (is_store_pending(cache, line, view, &access->by)) {
        report_shared_line(cache, line, &(touch){span_of(line, line->stored_bytes), line->store}, access);
    }
    for (line_copy *copy = line->copies; copy != NULL; copy = copy->next) {
        if (access->by.strand != STRAND_ISSUE || copy->core != access->by.core) {
            copy->stale_bytes |= bytes;
            copy->overtaken_by = access->by;
        }
    }
}

static line_copy *find_copy(const gm_line *line, int core)
{
    line_copy *copy = line != NULL ? line->copies : NULL;
    while (copy != NULL && copy->core != core) {
        copy = copy->next;
    }
    return copy;
}

typedef struct {
    line_copy *copy;
    const viewpoint *view;
} fetch;

static void miss_unordered_write(const memory_access *by, const byte_box *box, void *context)
{
    const fetch *fetching = context;
    uint64_t bytes = viewpoint_knows(fetching->view, by) ? 0 : box_mask(box, fetching->copy->line->address);
    if (bytes != 0) {
        fetching->copy->stale_bytes |= bytes;
        fetching->copy->overtaken_by = *by;
    }
}

static line_copy *fetch_line(scalar_cache *cache, const viewpoint *view, int tensor, uint64_t address)
{
    gm_line *line = g_hash_table_lookup(cache->lines, &address);
    line_copy *copy = find_copy(line, view->self.core);
    if (copy != NULL) {
        return copy;
    }
    if (line == NULL) {
        line = g_new0(gm_line, 1);
        line->address = address;
        g_hash_table_add(cache->lines, line);
        const region *buffer = &cache->setup->regions->items[tensor];
        if (cache->known_lines[tensor].levels[0] == NULL) {
            bitset_init(&cache->known_lines[tensor], region_padded_bytes(buffer) / LINE_BYTES + 1);
        }
        uint64_t number = (address - buffer->address) / LINE_BYTES;
        bitset_add_range(&cache->known_lines[tensor], number, number + 1);
    }
    GPtrArray *held = cache->copies[view->self.core];
    copy = g_new(line_copy, 1);
    *copy = (line_copy){.line = line, .next = line->copies, .core = view->self.core, .position = held->len};
    line->copies = copy;
    g_ptr_array_add(held, copy);
    if (!is_polled(cache, line)) {
        gm_history_visit_writes(cache->history, tensor, (byte_range){address, address + LINE_BYTES},
                                miss_unordered_write, &(fetch){copy, view});
    }
    return copy;
}

static void access_from_scalar(scalar_cache *cache, const viewpoint *view, const touch *access, uint64_t address)
{
    line_copy *copy = fetch_line(cache, view, access->by.region, address);
    gm_line *line = copy->line;
    uint64_t bytes = box_mask(&access->box, address);
    meet_line(cache, line, view, access, bytes);
    if (!access->by.write) {
        if (bytes & copy->stale_bytes) {
            bool polls_own_cache = (bytes & copy->read_bytes) && is_polled(cache, line);
            if (polls_own_cache || viewpoint_knows(view, &copy->overtaken_by)) {
                report_stale(cache, copy, access, bytes & copy->stale_bytes);
            }
        }
        copy->read_bytes |= bytes;
        return;
    }
    copy->stale_bytes &= ~bytes;
    if (copy->stale_bytes != 0 && !is_store_pending(cache, line, view, &access->by)) {
        report_shared_line(cache, line, access, &(touch){span_of(line, copy->stale_bytes), copy->overtaken_by});
    }
    line->stored_bytes = bytes | (copy->is_dirty ? line->stored_bytes : 0);
    line->store = access->by;
    line->is_flushed = false;
    copy->is_dirty = true;
}

// Meets the lines that both the copy and some scalar code have touched. Each side skips the other's gaps.
static void access_from_copy(scalar_cache *cache, const viewpoint *view, const touch *access)
{
    const byte_box *box = &access->box;
    const bitset *known = &cache->known_lines[access->by.region];
    if (known->levels[0] == NULL) {
        return;
    }
    uint64_t base = cache->setup->regions->items[access->by.region].address;
    uint64_t end_line = (box->end - base + LINE_BYTES - 1) / LINE_BYTES;
    for (uint64_t next = box->begin; next < box->end;) {
        uint64_t address = base + bitset_next(known, (next - base) / LINE_BYTES, end_line) * LINE_BYTES;
        uint64_t bytes = box_mask(box, address);
        if (bytes != 0) {
            meet_line(cache, g_hash_table_lookup(cache->lines, &address), view, access, bytes);
        }
        next = box_next_byte(box, address + LINE_BYTES);
    }
}

void scalar_cache_access(scalar_cache *cache, const viewpoint *view, const touch *access)
{
    if (access->by.strand != STRAND_ISSUE) {
        access_from_copy(cache, view, access);
        return;
    }
    const byte_box *box = &access->box;
    for (uint64_t address = box->begin - box->begin % LINE_BYTES; address < box->end; address += LINE_BYTES) {
        access_from_scalar(cache, view, access, address);
    }
}

static void drop_copy(scalar_cache *cache, line_copy *copy, const memory_access *flush)
{
    gm_line *line = copy->line;
    if (copy->is_dirty && access_same_program(flush, &line->store)) {
        line->flush = *flush;
        line->flush.strand = STRAND_ISSUE;
        line->is_flushed = true;
    }
    line_copy **link = &line->copies;
    while (*link != copy) {
        link = &(*link)->next;
    }
    *link = copy->next;
    GPtrArray *held = cache->copies[copy->core];
    ((line_copy *)held->pdata[held->len - 1])->position = copy->position;
    g_ptr_array_remove_index_fast(held, copy->position);
}

void scalar_cache_flush(scalar_cache *cache, const memory_access *by, const isa_operand *line)
{
    if (line == NULL) {
        for (GPtrArray *held = cache->copies[by->core]; held->len > 0;) {
            drop_copy(cache, held->pdata[0], by);
        }
        return;
    }
    uint64_t address = line->address - line->address % LINE_BYTES;
    line_copy *copy = find_copy(g_hash_table_lookup(cache->lines, &address), by->core);
    if (copy != NULL) {
        drop_copy(cache, copy, by);
    }
}

// The vendor's compiler ends every kernel with a flush.
void scalar_cache_end_block(scalar_cache *cache, const memory_access *end, uint64_t last_wait_sequence)
{
    const GPtrArray *held = cache->copies[end->core];
    for (guint i = 0; cache->setup->may_poll && i < held->len; i++) {
        const line_copy *copy = held->pdata[i];
        const memory_access *store = &copy->line->store;
        if (copy->is_dirty && access_same_program(store, end) && store->sequence + 1 < end->sequence) {
            late_store late = {{span_of(copy->line, copy->line->stored_bytes), *store},
                               last_wait_sequence > store->sequence};
            g_array_append_val(cache->late_stores, late);
        }
    }
    scalar_cache_flush(cache, end, NULL);
}

void scalar_cache_report_late_signals(const scalar_cache *cache)
{
    const checker_setup *setup = cache->setup;
    for (guint i = 0; i < cache->late_stores->len; i++) {
        const late_store *late = &g_array_index(cache->late_stores, late_store, i);
        const touch *store = &late->store;
        byte_range bytes = {store->box.begin, store->box.end};
        if (!signals_are_polled(cache->signals, bytes)) {
            continue;
        }
        finding found = heading("late-signal");
        found.severity = late->precedes_wait ? SEVERITY_ERROR : SEVERITY_WARNING;
        wording_report(setup, found, (party[]){{&store->by, &store->box, NULL}, {0}},
                       g_strdup_printf("another core polls %s, but this store stays in the cache of %s until its "
                                       "kernel ends%s",
                                       wording_bytes(setup, &store->by, bytes).text,
                                       core_label(&setup->topology->cores[store->by.core]).text,
                                       late->precedes_wait ? ", and that core first waits for another" : ""),
                       g_strdup_printf("flush the line with asc_dcci_single after %s",
                                       wording_line(setup, store->by.site, store->by.site).text));
    }
}
