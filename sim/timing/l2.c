#include "sim/timing/l2.h"

#include "sim/timing/eviction.h"

#include <glib.h>

enum { SECTORS = L2_LINE_BYTES / L2_SECTOR_BYTES, WHOLE_LINE = (1 << SECTORS) - 1 };
enum { READER_BITS = 24, READER_MASK = (1 << READER_BITS) - 1, RECENT_READS = 4096 };
enum { LEAST_TILE_LINES = 16 };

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
    uint32_t known_reader; // the last one looked up
    bool known_is_rival;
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
    g_free(tensor->lines);
    g_free(tensor);
}

l2_cache *l2_create(uint64_t capacity_bytes)
{
    l2_cache *cache = g_new0(l2_cache, 1);
    cache->tensors = g_ptr_array_new_with_free_func(free_tensor);
    cache->tiles = g_array_new(false, false, sizeof(l2_tile));
    cache->free_tiles = g_array_new(false, false, sizeof(uint32_t));
    eviction_init(&cache->eviction, capacity_bytes / L2_LINE_BYTES);
    return cache;
}

void l2_destroy(l2_cache *cache)
{
    g_ptr_array_unref(cache->tensors);
    g_array_unref(cache->tiles);
    g_array_unref(cache->free_tiles);
    g_free(cache);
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
    l2_line *lines = g_new0(l2_line, tensor->size_bytes / L2_LINE_BYTES + 1);
    l2_tensor *opened = g_new(l2_tensor, 1);
    *opened = (l2_tensor){tensor->address, tensor->size_bytes, lines, tensor->bypasses_l2};
    g_ptr_array_add(cache->tensors, opened);
    return opened;
}

void l2_begin_launch(l2_cache *cache)
{
    cache->read_number = (cache->read_number + RECENT_READS) & READER_MASK;
}

static inline unsigned sector_count(unsigned sectors)
{
    return UINT64_C(0x4332322132212110) >> 4 * sectors & 15;
}

static void look_up_reader(l2_walk *walk, uint32_t reader)
{
    const l2_cache *cache = walk->cache;
    const l2_read *read = &cache->reads[reader % RECENT_READS];
    bool is_recent = ((cache->read_number - reader) & READER_MASK) < RECENT_READS;
    bool in_flight = is_recent && read->end_cycles > walk->start_cycles;
    walk->known_reader = reader;
    walk->known_is_rival = in_flight && read->core != walk->core;
    if (in_flight && !walk->tensor->bypasses) {
        walk->traffic.arrival_cycles = MAX(walk->traffic.arrival_cycles, read->arrival_cycles);
    }
}

// Moves a line into the present era, empty if it was evicted since its last use.
static inline void renew(l2_walk *walk, l2_line *line, uint64_t number)
{
    eviction_state *eviction = &walk->cache->eviction;
    eviction_count(eviction, line->era, -1, -(int)sector_count(line->dirty));
    if (!eviction_keeps(eviction, line->era, number)) {
        line->valid = line->dirty = 0;
    }
    eviction_count(eviction, eviction->now, 1, (int)sector_count(line->dirty));
    line->era = eviction->now;
    walk->renewed_lines++;
}

static inline void count_miss(l2_walk *walk, l2_line *line, line_part part, unsigned missing)
{
    l2_traffic *traffic = &walk->traffic;
    bool bypasses = walk->tensor->bypasses, is_ragged = part.ragged_requests != 0;
    traffic->missed_sectors += missing;
    if (walk->access != L2_WRITE) {
        traffic->missed_requests += MIN(part.requests, missing);
        traffic->hbm_read_sectors += bypasses && !is_ragged ? missing : SECTORS;
    }
    if (bypasses) {
        traffic->hbm_write_sectors += walk->access != L2_READ ? missing : 0;
    } else {
        // Unaligned streams pay HBM for every line that each burst touches, as if a ragged miss kept only its sectors.
        line->valid |= walk->access != L2_WRITE && !is_ragged ? WHOLE_LINE : part.sectors;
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
    eviction_state *eviction = &cache->eviction;
    double lost_share = 1 - eviction_surviving(eviction, tile->state.era);
    if (lost_share > 0 && part.ragged_requests != 0) {
        return false;
    }
    uint64_t lines = box->rows * box->width;
    cache->lost_lines += lost_share * (double)lines;
    uint64_t missed = (uint64_t)cache->lost_lines;
    cache->lost_lines -= (double)missed;
    if (tile->state.era != eviction->now) {
        eviction_count(eviction, tile->state.era, -(int)lines, 0);
        eviction_count(eviction, eviction->now, (int)lines, 0);
        walk->renewed_lines += lines;
    }
    look_up_reader(walk, tile->state.reader);
    tile->state.era = eviction->now;
    tile->state.reader = cache->read_number;
    l2_traffic *traffic = &walk->traffic;
    traffic->shared_hits += walk->known_is_rival ? (lines - missed) * part.requests : 0;
    traffic->missed_sectors += missed * sector_count(part.sectors);
    traffic->missed_requests += missed * part.requests;
    traffic->hbm_read_sectors += missed * SECTORS;
    return true;
}

// True if the line is then whole and clean.
G_ALWAYS_INLINE static inline bool touch(l2_walk *walk, uint64_t number, line_part part, bool only_reads)
{
    if (G_UNLIKELY(walk->tensor->lines[number].is_in_tile)) {
        dissolve_tile(walk, walk->tensor->lines[number].era);
    }
    l2_line line = walk->tensor->lines[number];
    bool bypasses = walk->tensor->bypasses;
    if (line.era != walk->cache->eviction.now && !bypasses) {
        renew(walk, &line, number);
    }
    unsigned missing = bypasses ? part.sectors : part.sectors & ~line.valid;
    if (only_reads) {
        if (line.reader != walk->known_reader) {
            look_up_reader(walk, line.reader);
        }
        line.reader = walk->cache->read_number;
        if (walk->known_is_rival) {
            *(missing != 0 ? &walk->traffic.shared_misses : &walk->traffic.shared_hits) += part.requests;
        }
    } else if (!bypasses) {
        eviction_count(&walk->cache->eviction, line.era, 0, (int)sector_count(part.sectors & ~line.dirty));
        line.dirty |= part.sectors;
    }
    if (missing != 0) {
        count_miss(walk, &line, part, sector_count(missing));
    }
    walk->tensor->lines[number] = line;
    return line.valid == WHOLE_LINE && line.dirty == 0;
}

// The same part of `width` lines in each of `rows` rows.
static void touch_column(l2_walk *walk, uint64_t first, uint64_t width, uint64_t rows, uint64_t pitch_lines,
                         line_part part)
{
    walk->traffic.lines += rows * width;
    walk->traffic.sectors += rows * width * sector_count(part.sectors);
    walk->traffic.requests += rows * width * part.requests;
    walk->traffic.ragged_requests += rows * width * part.ragged_requests;
    bool only_reads = walk->access == L2_READ;
    const line_box box = {first, width, rows, pitch_lines};
    if (only_reads && read_tile(walk, &box, part)) {
        return;
    }
    uint64_t missed_before = walk->traffic.missed_sectors;
    bool is_uniform = only_reads && !walk->tensor->bypasses && (rows == 1 || pitch_lines >= width);
    for (uint64_t row = 0; row < rows; row++, first += pitch_lines) {
        for (uint64_t number = first; number < first + width; number++) {
            is_uniform &= touch(walk, number, part, only_reads);
        }
    }
    bool is_reread = walk->traffic.missed_sectors - missed_before < rows * width * sector_count(part.sectors);
    if (is_uniform && is_reread && rows * width >= LEAST_TILE_LINES) {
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
        touch_column(walk, line++, 1, rows, pitch_lines, part_between(begin, MIN(end, L2_LINE_BYTES)));
        end -= MIN(end, L2_LINE_BYTES);
    }
    if (end >= L2_LINE_BYTES) {
        touch_column(walk, line, end / L2_LINE_BYTES, rows, pitch_lines, (line_part){WHOLE_LINE, 1, 0});
    }
    if (end % L2_LINE_BYTES != 0) {
        touch_column(walk, line + end / L2_LINE_BYTES, 1, rows, pitch_lines, part_between(0, end % L2_LINE_BYTES));
    }
}

static void walk_rows(l2_walk *walk, const gm_span *span, uint64_t offset)
{
    uint64_t pitch_bytes = span->stride_bytes[0];
    if (pitch_bytes % L2_LINE_BYTES == 0) {
        walk_bursts(walk, offset, span->run_bytes, span->count[0], pitch_bytes / L2_LINE_BYTES);
        return;
    }
    for (uint64_t row = 0; row < span->count[0]; row++) {
        walk_bursts(walk, offset + row * pitch_bytes, span->run_bytes, 1, 0);
    }
}

l2_traffic l2_transfer(l2_cache *cache, const gm_span *spans, uint32_t span_count, l2_access access, int core,
                       double start_cycles)
{
    if (access == L2_READ) {
        cache->read_number = (cache->read_number + 1) & READER_MASK;
        cache->reads[cache->read_number % RECENT_READS] = (l2_read){.core = core};
    }
    l2_walk walk = {cache, NULL, access, core, start_cycles, cache->read_number, false, 0, {0}};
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
