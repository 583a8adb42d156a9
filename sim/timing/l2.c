#include "sim/timing/l2.h"

#include <glib.h>

enum { WAYS = 24, SECTORS = L2_LINE_BYTES / L2_SECTOR_BYTES, WHOLE_LINE = (1 << SECTORS) - 1 };

// A hit renews a line's age only once in an era, which lasts for this share of a turnover of the cache.
enum { ERAS_PER_TURNOVER = 32 };

// Lines are found through their tensor, so a hit costs no search.
typedef struct {
    uint32_t reader; // the number of the last read
    uint8_t valid, dirty;
    uint8_t way;
    uint8_t era;
} l2_line;

struct l2_tensor {
    uint64_t address, size_bytes;
    uint64_t line_count;
    l2_line *lines;
    bool bypasses;
};

typedef struct {
    uint32_t last_use[WAYS]; // 0: empty
    l2_line *lines[WAYS];
} l2_set;

typedef struct {
    double end_cycles, arrival_cycles;
    int core;
} l2_read;

struct l2_cache {
    GPtrArray *tensors;
    uint64_t tensor_lines;
    l2_set *sets; // NULL while the tensors are too small to fill a set
    uint64_t set_count;
    uint32_t uses;
    uint64_t placements_in_era;
    uint8_t era;
    uint32_t read_number;
    l2_read reads[L2_RECENT_READS];
};

typedef struct {
    l2_cache *cache;
    l2_tensor *tensor;
    l2_access access;
    int core;
    double start_cycles;
    uint32_t known_reader; // the last one looked up
    bool known_is_rival;
    l2_traffic traffic;
} l2_walk;

static void free_tensor(void *item)
{
    l2_tensor *tensor = item;
    g_free(tensor->lines);
    g_free(tensor);
}

l2_cache *l2_create(uint64_t capacity_bytes)
{
    l2_cache *cache = g_new0(l2_cache, 1);
    cache->tensors = g_ptr_array_new_with_free_func(free_tensor);
    cache->set_count = MAX(1, capacity_bytes / L2_LINE_BYTES / WAYS);
    return cache;
}

void l2_destroy(l2_cache *cache)
{
    g_ptr_array_unref(cache->tensors);
    g_free(cache->sets);
    g_free(cache);
}

static l2_set *set_of(const l2_cache *cache, const l2_tensor *tensor, const l2_line *line)
{
    uint64_t hash = (tensor->address / L2_LINE_BYTES + (uint64_t)(line - tensor->lines)) * UINT64_C(0x9E3779B97F4A7C15);
    hash = (hash ^ hash >> 32) * UINT64_C(0xD6E8FEB86659FD93);
    return &cache->sets[(hash >> 32) * cache->set_count >> 32];
}

static unsigned sector_count(unsigned sectors)
{
    static const uint8_t counts[] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    return counts[sectors];
}

// Returns the dirty sectors that it evicts.
static unsigned place(l2_cache *cache, const l2_tensor *tensor, l2_line *line)
{
    l2_set *set = set_of(cache, tensor, line);
    uint32_t oldest_use = UINT32_MAX;
    for (int way = 0; way < WAYS; way++) {
        oldest_use = MIN(oldest_use, set->last_use[way]);
    }
    uint8_t oldest = 0;
    while (set->last_use[oldest] != oldest_use) {
        oldest++;
    }
    unsigned dirty_sectors = 0;
    if (oldest_use != 0) {
        l2_line *victim = set->lines[oldest];
        dirty_sectors = sector_count(victim->dirty);
        victim->valid = victim->dirty = 0;
    }
    set->lines[oldest] = line;
    set->last_use[oldest] = ++cache->uses;
    line->way = oldest;
    line->era = cache->era;
    if (++cache->placements_in_era >= cache->set_count * WAYS / ERAS_PER_TURNOVER) {
        cache->placements_in_era = 0;
        cache->era++;
    }
    return dirty_sectors;
}

static void create_sets(l2_cache *cache)
{
    cache->sets = g_new0(l2_set, cache->set_count);
    for (guint i = 0; i < cache->tensors->len; i++) {
        const l2_tensor *tensor = cache->tensors->pdata[i];
        for (uint64_t n = 0; n < tensor->line_count; n++) {
            if (tensor->lines[n].valid != 0) {
                place(cache, tensor, &tensor->lines[n]);
            }
        }
    }
}

l2_tensor *l2_open_tensor(l2_cache *cache, const region *tensor)
{
    for (guint i = 0; i < cache->tensors->len; i++) {
        l2_tensor *known = cache->tensors->pdata[i];
        if (known->address == tensor->address && known->size_bytes == tensor->size_bytes) {
            known->bypasses = tensor->bypasses_l2;
            return known;
        }
    }
    uint64_t line_count = tensor->size_bytes / L2_LINE_BYTES + 1;
    cache->tensor_lines += line_count;
    if (cache->sets == NULL && cache->tensor_lines > cache->set_count * WAYS / 3) {
        create_sets(cache);
    }
    l2_tensor *opened = g_new(l2_tensor, 1);
    *opened =
        (l2_tensor){tensor->address, tensor->size_bytes, line_count, g_new0(l2_line, line_count), tensor->bypasses_l2};
    g_ptr_array_add(cache->tensors, opened);
    return opened;
}

void l2_begin_launch(l2_cache *cache)
{
    cache->read_number += L2_RECENT_READS;
}

static void look_up_reader(l2_walk *walk, uint32_t reader)
{
    const l2_cache *cache = walk->cache;
    const l2_read *read = &cache->reads[reader % L2_RECENT_READS];
    bool in_flight = cache->read_number - reader < L2_RECENT_READS && read->end_cycles > walk->start_cycles;
    walk->known_reader = reader;
    walk->known_is_rival = in_flight && read->core != walk->core;
    if (in_flight && !walk->tensor->bypasses) {
        walk->traffic.arrival_cycles = MAX(walk->traffic.arrival_cycles, read->arrival_cycles);
    }
}

// True if another core is reading the line too.
static inline bool join_readers(l2_walk *walk, l2_line *line)
{
    if (line->reader != walk->known_reader) {
        look_up_reader(walk, line->reader);
    }
    line->reader = walk->cache->read_number;
    return walk->known_is_rival;
}

static void keep(l2_walk *walk, l2_line *line)
{
    l2_cache *cache = walk->cache;
    if (cache->sets == NULL) {
        line->era = cache->era;
    } else if (line->valid == 0) {
        walk->traffic.hbm_write_sectors += place(cache, walk->tensor, line);
    } else if (line->era != cache->era) {
        set_of(cache, walk->tensor, line)->last_use[line->way] = ++cache->uses;
        line->era = cache->era;
    }
}

static void touch(l2_walk *walk, l2_line *line, unsigned sectors, unsigned requests, bool ragged)
{
    l2_traffic *traffic = &walk->traffic;
    bool bypasses = walk->tensor->bypasses;
    bool reads = walk->access != L2_WRITE;
    bool writes = walk->access != L2_READ;
    unsigned missing = sector_count(bypasses ? sectors : sectors & ~line->valid);
    traffic->missed_sectors += missing;
    if (reads && missing != 0) {
        traffic->missed_requests += (requests * missing + sector_count(sectors) - 1) / sector_count(sectors);
        traffic->hbm_read_sectors += bypasses && !ragged ? missing : SECTORS;
    }
    if (!writes && join_readers(walk, line)) {
        *(missing != 0 ? &traffic->shared_misses : &traffic->shared_hits) += requests;
    }
    if (bypasses) {
        traffic->hbm_write_sectors += writes ? missing : 0;
        return;
    }
    keep(walk, line);
    // Unaligned streams pay HBM for every line that each burst touches, as if a ragged miss kept only its sectors.
    line->valid |= reads && missing != 0 && !ragged ? WHOLE_LINE : sectors;
    line->dirty |= writes ? sectors : 0;
}

static void touch_whole_lines(l2_walk *walk, l2_line *first, uint64_t count)
{
    bool may_hit = walk->access == L2_READ && !walk->tensor->bypasses;
    for (l2_line *line = first; line < first + count; line++) {
        if (may_hit && line->valid == WHOLE_LINE && line->era == walk->cache->era) {
            walk->traffic.shared_hits += join_readers(walk, line);
        } else {
            touch(walk, line, WHOLE_LINE, 1, false);
        }
    }
}

static void count_whole_lines(l2_traffic *traffic, uint64_t count)
{
    traffic->lines += count;
    traffic->sectors += count * SECTORS;
    traffic->requests += count;
}

static unsigned sectors_between(unsigned first, unsigned end)
{
    return end > first ? (1U << end) - (1U << first) : 0;
}

// Bytes [begin, end) of one line.
static void touch_part(l2_walk *walk, l2_line *line, unsigned begin, unsigned end)
{
    // Naturally aligned pieces in a run of whole sectors.
    static const uint8_t pieces[] = {0, 1, 1, 1, 1, 0, 2, 2, 1, 0, 0, 0, 1, 0, 2, 1};
    unsigned touched = sectors_between(begin / L2_SECTOR_BYTES, (end + L2_SECTOR_BYTES - 1) / L2_SECTOR_BYTES);
    unsigned whole = sectors_between((begin + L2_SECTOR_BYTES - 1) / L2_SECTOR_BYTES, end / L2_SECTOR_BYTES);
    unsigned ragged = sector_count(touched & ~whole);
    walk->traffic.lines++;
    walk->traffic.sectors += sector_count(touched);
    walk->traffic.requests += pieces[whole] + ragged;
    walk->traffic.ragged_requests += ragged;
    touch(walk, line, touched, pieces[whole] + ragged, ragged != 0);
}

static void walk_burst(l2_walk *walk, uint64_t offset, uint64_t size_bytes)
{
    l2_line *line = &walk->tensor->lines[offset / L2_LINE_BYTES];
    uint64_t begin = offset % L2_LINE_BYTES;
    uint64_t end = begin + size_bytes;
    walk->traffic.ragged_bursts += (begin | end) % L2_SECTOR_BYTES != 0;
    if (begin != 0) {
        touch_part(walk, line++, (unsigned)begin, (unsigned)MIN(end, L2_LINE_BYTES));
        end -= MIN(end, L2_LINE_BYTES);
    }
    if (end >= L2_LINE_BYTES) {
        count_whole_lines(&walk->traffic, end / L2_LINE_BYTES);
        touch_whole_lines(walk, line, end / L2_LINE_BYTES);
    }
    if (end % L2_LINE_BYTES != 0) {
        touch_part(walk, line + end / L2_LINE_BYTES, 0, end % L2_LINE_BYTES);
    }
}

static void walk_rows(l2_walk *walk, const gm_span *span, uint64_t offset)
{
    uint64_t rows = span->count[0];
    uint64_t pitch_bytes = span->stride_bytes[0];
    walk->traffic.bursts += rows;
    if ((offset | span->run_bytes | pitch_bytes) % L2_LINE_BYTES == 0) {
        l2_line *lines = &walk->tensor->lines[offset / L2_LINE_BYTES];
        count_whole_lines(&walk->traffic, rows * (span->run_bytes / L2_LINE_BYTES));
        for (uint64_t row = 0; row < rows; row++) {
            touch_whole_lines(walk, lines + row * (pitch_bytes / L2_LINE_BYTES), span->run_bytes / L2_LINE_BYTES);
        }
        return;
    }
    for (uint64_t row = 0; row < rows; row++) {
        walk_burst(walk, offset + row * pitch_bytes, span->run_bytes);
    }
}

l2_traffic l2_transfer(l2_cache *cache, const gm_span *spans, uint32_t span_count, l2_access access, int core,
                       double start_cycles)
{
    if (access == L2_READ) {
        cache->reads[++cache->read_number % L2_RECENT_READS] = (l2_read){.core = core};
    }
    l2_walk walk = {cache, NULL, access, core, start_cycles, cache->read_number, false, {0}};
    for (const gm_span *span = spans; span < spans + span_count; span++) {
        walk.tensor = span->tensor;
        uint64_t offset = span->address - span->tensor->address;
        for (uint64_t outer = 0; outer < span->count[2]; outer++) {
            for (uint64_t middle = 0; middle < span->count[1]; middle++) {
                walk_rows(&walk, span, offset + outer * span->stride_bytes[2] + middle * span->stride_bytes[1]);
            }
        }
    }
    return walk.traffic;
}

void l2_end_read(l2_cache *cache, double end_cycles, double arrival_cycles)
{
    l2_read *read = &cache->reads[cache->read_number % L2_RECENT_READS];
    read->end_cycles = end_cycles;
    read->arrival_cycles = arrival_cycles;
}
