#include "sim/timing/l2.h"

#include "sim/base/zero_pages.h"

#include "sim/timing/eviction.h"

#include <glib.h>

enum { SECTORS = L2_LINE_BYTES / L2_SECTOR_BYTES, WHOLE_LINE = (1 << SECTORS) - 1 };
enum { READER_BITS = 24, READER_MASK = (1 << READER_BITS) - 1, RECENT_READS = 4096 };
enum { SMALL_TABLE_BYTES = 2 << 20, PREFETCH_ROWS = 8 };
enum { LEAST_TILE_LINES = 16, NO_ERA = INT32_MAX };

// Lines are found through their tensor, so no access costs a search.
typedef struct {
    uint32_t era : 31; // of its last use, and 0 if never used; or else its tile
    uint32_t is_in_tile : 1;
    uint32_t valid : SECTORS, dirty : SECTORS;
    uint32_t reader : READER_BITS; // the number of the last read
} l2_line;

typedef struct {
    uint64_t first, width, rows, pitch;
} line_box;

// Kernels read the same boxes again and again. While a box is clean and is only read whole, one record stands for all
// its lines.
typedef struct {
    line_box box;
    l2_line state;
} l2_tile;

struct l2_tensor {
    uint64_t address, size_bytes;
    l2_line *lines;
    size_t lines_bytes;
    bool bypasses;
};

typedef struct {
    double end_cycles, arrival_cycles;
    int core;
} l2_read;

struct l2_cache {
    GPtrArray *tensors;
    GArray *tiles, *free_tiles;
    double lost_lines; // the fraction of a line that tiles have lost and not yet missed
    eviction_state eviction;
    uint32_t read_number;
    l2_read reads[RECENT_READS];
};

typedef struct {
    l2_cache *cache;
    l2_tensor *tensor;
    l2_access access;
    int core;
    double start_cycles;
    uint64_t renewed_lines;
    l2_traffic traffic;
} l2_walk;

// What a burst takes of one line.
typedef struct {
    uint8_t sectors; // a bit for each
    uint8_t requests, ragged_requests;
} line_part;

static void free_tensor(void *item)
{
    l2_tensor *tensor = item;
    if (tensor->lines_bytes <= SMALL_TABLE_BYTES) {
        g_free(tensor->lines);
    } else {
        munmap(tensor->lines, tensor->lines_bytes);
    }
    g_free(tensor);
}

l2_cache *l2_create(uint64_t capacity_bytes, int ways)
{
    l2_cache *cache = g_new0(l2_cache, 1);
    cache->tensors = g_ptr_array_new_with_free_func(free_tensor);
    cache->tiles = g_array_new(false, false, sizeof(l2_tile));
    cache->free_tiles = g_array_new(false, false, sizeof(uint32_t));
    eviction_init(&cache->eviction, capacity_bytes / L2_LINE_BYTES, ways);
    return cache;
}

void l2_destroy(l2_cache *cache)
{
    g_ptr_array_unref(cache->tensors);
    g_array_unref(cache->tiles);
    g_array_unref(cache->free_tiles);
    g_free(cache);
}

// A page of zeros that is read and then written faults twice, which would cost more than the walk. So a small table is
// written at once, and a large one has huge pages.
static l2_line *create_lines(size_t size_bytes)
{
    if (size_bytes <= SMALL_TABLE_BYTES) {
        return memset(g_malloc(size_bytes), 0, size_bytes);
    }
    void *lines = map_zero_pages(size_bytes);
    if (!lines) {
        g_error("the host has no memory for the model of L2");
    }
    madvise(lines, size_bytes, MADV_HUGEPAGE);
    return lines;
}

l2_tensor *l2_open_tensor(l2_cache *cache, const region *tensor)
{
    for (guint i = 0; i < cache->tensors->len; i++) {
        l2_tensor *known = cache->tensors->pdata[i];
        if (known->address == tensor->address && known->size_bytes == tensor->size_bytes) {
            return known;
        }
    }
    size_t lines_bytes = (region_padded_bytes(tensor) / L2_LINE_BYTES + 1) * sizeof(l2_line);
    l2_tensor *opened = g_new(l2_tensor, 1);
    *opened = (l2_tensor){tensor->address, tensor->size_bytes, create_lines(lines_bytes), lines_bytes, false};
    g_ptr_array_add(cache->tensors, opened);
    return opened;
}

void l2_set_bypass(l2_tensor *tensor, bool bypasses)
{
    tensor->bypasses = bypasses;
}

void l2_begin_launch(l2_cache *cache)
{
    cache->read_number = (cache->read_number + RECENT_READS) & READER_MASK;
}

static inline unsigned sector_count(unsigned sectors)
{
    return UINT64_C(0x4332322132212110) >> 4 * sectors & 15;
}

// True if another core's read of the line is still in flight.
static bool meet_reader(l2_walk *walk, uint32_t reader)
{
    const l2_cache *cache = walk->cache;
    const l2_read *read = &cache->reads[reader % RECENT_READS];
    bool is_recent = ((cache->read_number - reader) & READER_MASK) < RECENT_READS;
    bool in_flight = is_recent && read->end_cycles > walk->start_cycles;
    if (in_flight && !walk->tensor->bypasses) {
        walk->traffic.arrival_cycles = MAX(walk->traffic.arrival_cycles, read->arrival_cycles);
    }
    return in_flight && read->core != walk->core;
}

// A line that is not `kept` was evicted since its last use. A miss fetches the whole line.
static inline l2_line state_after(const l2_walk *walk, l2_line line, bool kept, line_part part)
{
    if (walk->access == L2_READ) {
        line.reader = walk->cache->read_number;
    }
    if (walk->tensor->bypasses) {
        return line;
    }
    if (!kept) {
        line.valid = line.dirty = 0;
    }
    bool fetches = walk->access != L2_WRITE && (part.sectors & ~line.valid) != 0;
    line.valid |= fetches ? WHOLE_LINE : part.sectors;
    if (walk->access != L2_READ) {
        line.dirty |= part.sectors;
    }
    line.era = walk->cache->eviction.now;
    return line;
}

// Adds up the same use of `count` lines that were all in one state.
static void count_uses(l2_walk *walk, l2_line before, bool kept, line_part part, uint64_t count)
{
    l2_traffic *traffic = &walk->traffic;
    bool bypasses = walk->tensor->bypasses, is_ragged = part.ragged_requests != 0;
    uint64_t missing = sector_count(kept && !bypasses ? part.sectors & ~before.valid : part.sectors);
    traffic->missed_sectors += count * missing;
    if (walk->access == L2_READ && meet_reader(walk, before.reader)) {
        uint64_t *shared = missing != 0 ? &traffic->shared_misses : &traffic->shared_hits;
        *shared += count * part.requests;
    }
    if (missing != 0 && walk->access != L2_WRITE) {
        traffic->missed_requests += count * MIN(part.requests, missing);
        traffic->hbm_read_sectors += count * (bypasses ? missing : SECTORS);
        traffic->ragged_misses += is_ragged ? count : 0;
    }
    if (bypasses) {
        traffic->hbm_write_sectors += walk->access != L2_READ ? count * missing : 0;
        return;
    }
    eviction_state *eviction = &walk->cache->eviction;
    l2_line after = state_after(walk, before, kept, part);
    eviction_count(eviction, before.era, -(int)count, -(int)(count * sector_count(before.dirty)));
    eviction_count(eviction, after.era, (int)count, (int)(count * sector_count(after.dirty)));
    walk->renewed_lines += before.era != after.era ? count : 0;
}

static void count_run(l2_walk *walk, l2_line before, line_part part, uint64_t count, uint64_t kept_count)
{
    if (kept_count > 0) {
        count_uses(walk, before, true, part, kept_count);
    }
    if (count > kept_count) {
        count_uses(walk, before, false, part, count - kept_count);
    }
}

static void fill_box(l2_tensor *tensor, const line_box *box, l2_line state)
{
    for (uint64_t row = 0; row < box->rows; row++) {
        for (uint64_t column = 0; column < box->width; column++) {
            tensor->lines[box->first + row * box->pitch + column] = state;
        }
    }
}

static void form_tile(l2_walk *walk, const line_box *box)
{
    GArray *tiles = walk->cache->tiles, *unused = walk->cache->free_tiles;
    uint32_t number = unused->len > 0 ? g_array_index(unused, uint32_t, --unused->len) : tiles->len;
    g_array_set_size(tiles, MAX(tiles->len, number + 1));
    g_array_index(tiles, l2_tile, number) = (l2_tile){*box, walk->tensor->lines[box->first]};
    fill_box(walk->tensor, box, (l2_line){.era = number, .is_in_tile = true});
}

static void dissolve_tile(l2_walk *walk, uint32_t number)
{
    const l2_tile *tile = &g_array_index(walk->cache->tiles, l2_tile, number);
    fill_box(walk->tensor, &tile->box, tile->state);
    g_array_append_val(walk->cache->free_tiles, number);
}

// False unless the box is a tile, and stays one.
static bool read_tile(l2_walk *walk, const line_box *box, line_part part)
{
    l2_cache *cache = walk->cache;
    l2_line corner = walk->tensor->lines[box->first];
    l2_tile *tile = corner.is_in_tile ? &g_array_index(cache->tiles, l2_tile, corner.era) : NULL;
    if (!tile || memcmp(&tile->box, box, sizeof *box) != 0) {
        return false;
    }
    uint64_t lines = box->rows * box->width;
    cache->lost_lines += (1 - eviction_surviving(&cache->eviction, tile->state.era)) * (double)lines;
    uint64_t lost = (uint64_t)cache->lost_lines;
    cache->lost_lines -= (double)lost;
    count_run(walk, tile->state, part, lines, lines - lost);
    tile->state = state_after(walk, tile->state, true, part);
    return true;
}

// Neighbouring lines are mostly in one state, so each run of them is worked out once. True if all end whole and clean.
static bool touch_lines(l2_walk *walk, line_box box, line_part part)
{
    l2_line *lines = walk->tensor->lines;
    l2_line before = {.era = NO_ERA}, after[2] = {before, before};
    uint64_t count = 0, kept_count = 0;
    float surviving = 0;
    bool are_clean = true;
    for (uint64_t row = 0, first = box.first; row < box.rows; row++, first += box.pitch) {
        __builtin_prefetch(&lines[first + PREFETCH_ROWS * box.pitch]);
        for (uint64_t number = first; number < first + box.width; number++, count++) {
            if (G_UNLIKELY(memcmp(&lines[number], &before, sizeof before) != 0)) {
                count_run(walk, before, part, count, kept_count);
                count = kept_count = 0;
                if (lines[number].is_in_tile) {
                    dissolve_tile(walk, lines[number].era);
                }
                before = lines[number];
                surviving = eviction_surviving(&walk->cache->eviction, before.era);
                after[0] = state_after(walk, before, false, part);
                after[1] = state_after(walk, before, true, part);
                are_clean &= after[surviving > 0].valid == WHOLE_LINE && after[surviving > 0].dirty == 0;
            }
            bool kept = eviction_keeps(surviving, number);
            kept_count += kept;
            lines[number] = after[kept];
        }
    }
    count_run(walk, before, part, count, kept_count);
    return are_clean;
}

// The same part of each line of a box.
static void touch_box(l2_walk *walk, line_box box, line_part part)
{
    l2_traffic *traffic = &walk->traffic;
    uint64_t lines = box.rows * box.width, sectors = lines * sector_count(part.sectors);
    traffic->sectors += sectors;
    traffic->requests += lines * part.requests;
    traffic->ragged_requests += lines * part.ragged_requests;
    bool may_be_tile = lines >= LEAST_TILE_LINES && walk->access == L2_READ && !walk->tensor->bypasses &&
                       (box.rows == 1 || box.pitch >= box.width);
    if (may_be_tile && read_tile(walk, &box, part)) {
        return;
    }
    uint64_t missed_before = traffic->missed_sectors;
    if (touch_lines(walk, box, part) && may_be_tile && traffic->missed_sectors - missed_before < sectors) {
        form_tile(walk, &box);
    }
}

static unsigned sectors_between(unsigned first, unsigned end)
{
    return end > first ? (1U << end) - (1U << first) : 0;
}

// Bytes [begin, end) of a line.
static line_part part_between(unsigned begin, unsigned end)
{
    // Naturally aligned pieces in a run of whole sectors.
    static const uint8_t pieces[] = {0, 1, 1, 1, 1, 0, 2, 2, 1, 0, 0, 0, 1, 0, 2, 1};
    unsigned touched = sectors_between(begin / L2_SECTOR_BYTES, (end + L2_SECTOR_BYTES - 1) / L2_SECTOR_BYTES);
    unsigned whole = sectors_between((begin + L2_SECTOR_BYTES - 1) / L2_SECTOR_BYTES, end / L2_SECTOR_BYTES);
    unsigned ragged = sector_count(touched & ~whole);
    return (line_part){touched, pieces[whole] + ragged, ragged};
}

// Bursts that are a whole number of lines apart, and so all cut alike.
static void walk_bursts(l2_walk *walk, uint64_t offset, uint64_t size_bytes, uint64_t rows, uint64_t pitch_lines)
{
    uint64_t line = offset / L2_LINE_BYTES;
    uint64_t begin = offset % L2_LINE_BYTES;
    uint64_t end = begin + size_bytes;
    walk->traffic.bursts += rows;
    walk->traffic.ragged_bursts += (begin | end) % L2_SECTOR_BYTES != 0 ? rows : 0;
    if (begin != 0) {
        touch_box(walk, (line_box){line++, 1, rows, pitch_lines}, part_between(begin, MIN(end, L2_LINE_BYTES)));
        end -= MIN(end, L2_LINE_BYTES);
    }
    if (end >= L2_LINE_BYTES) {
        touch_box(walk, (line_box){line, end / L2_LINE_BYTES, rows, pitch_lines}, (line_part){WHOLE_LINE, 1, 0});
    }
    if (end % L2_LINE_BYTES != 0) {
        touch_box(walk, (line_box){line + end / L2_LINE_BYTES, 1, rows, pitch_lines},
                  part_between(0, end % L2_LINE_BYTES));
    }
}

// Rows come back to the same place in a line after a period that their pitch sets. This is its logarithm.
static int period_shift(uint64_t pitch_bytes)
{
    return __builtin_ctz(L2_LINE_BYTES) - __builtin_ctzll(pitch_bytes | L2_LINE_BYTES);
}

static void walk_rows(l2_walk *walk, const gm_span *span, uint64_t offset)
{
    uint64_t pitch_bytes = span->stride_bytes[0], rows = span->count[0];
    int shift = period_shift(pitch_bytes);
    uint64_t period = UINT64_C(1) << shift;
    for (uint64_t row = 0; row < MIN(rows, period); row++) {
        walk_bursts(walk, offset + row * pitch_bytes, span->run_bytes, (rows - row + period - 1) >> shift,
                    pitch_bytes * period / L2_LINE_BYTES);
    }
}

static void cut_row(l2_row_cuts *cuts, uint64_t begin, uint64_t row_bytes, uint64_t count)
{
    uint64_t end = begin + row_bytes;
    line_part first = part_between(begin, MIN(end, L2_LINE_BYTES));
    line_part last = end > L2_LINE_BYTES ? part_between(0, end % L2_LINE_BYTES) : (line_part){0};
    uint64_t whole_lines = end > L2_LINE_BYTES ? end / L2_LINE_BYTES - 1 : 0;
    cuts->requests += count * (first.requests + whole_lines + last.requests);
    cuts->ragged_requests += count * (first.ragged_requests + last.ragged_requests);
    cuts->straddling_rows += begin != 0 && end > L2_LINE_BYTES ? count : 0;
}

l2_row_cuts l2_cut_rows(const gm_span *span, uint64_t row_bytes)
{
    uint64_t pitch_bytes = span->run_bytes > row_bytes ? row_bytes : span->stride_bytes[0];
    uint64_t rows = span->run_bytes / row_bytes * span->count[0] * span->count[1] * span->count[2];
    int shift = period_shift(pitch_bytes);
    uint64_t period = UINT64_C(1) << shift, offset = span->address - span->tensor->address;
    l2_row_cuts cuts = {.rows = rows};
    for (uint64_t row = 0; row < MIN(rows, period); row++) {
        cut_row(&cuts, (offset + row * pitch_bytes) % L2_LINE_BYTES, row_bytes, (rows - row + period - 1) >> shift);
    }
    return cuts;
}

void l2_expect(const gm_span *span)
{
    const l2_line *first = &span->tensor->lines[(span->address - span->tensor->address) / L2_LINE_BYTES];
    __builtin_prefetch(first);
    __builtin_prefetch(first + span->stride_bytes[0] / L2_LINE_BYTES);
}

l2_traffic l2_transfer(l2_cache *cache, const gm_span *spans, uint32_t span_count, l2_access access, int core,
                       double start_cycles)
{
    if (access == L2_READ) {
        cache->read_number = (cache->read_number + 1) & READER_MASK;
        cache->reads[cache->read_number % RECENT_READS] = (l2_read){.core = core};
    }
    l2_walk walk = {cache, NULL, access, core, start_cycles, 0, {0}};
    for (const gm_span *span = spans; span < spans + span_count; span++) {
        walk.tensor = span->tensor;
        uint64_t offset = span->address - span->tensor->address;
        for (uint64_t outer = 0; outer < span->count[2]; outer++) {
            for (uint64_t middle = 0; middle < span->count[1]; middle++) {
                walk_rows(&walk, span, offset + outer * span->stride_bytes[2] + middle * span->stride_bytes[1]);
            }
        }
    }
    if (walk.renewed_lines != 0) {
        walk.traffic.hbm_write_sectors += eviction_settle(&cache->eviction, walk.renewed_lines);
    }
    return walk.traffic;
}

void l2_end_read(l2_cache *cache, double end_cycles, double arrival_cycles)
{
    l2_read *read = &cache->reads[cache->read_number % RECENT_READS];
    read->end_cycles = end_cycles;
    read->arrival_cycles = arrival_cycles;
}
