// L2 against a cache that keeps every set and way.
#include "sim/timing/l2.h"

#include <criterion/criterion.h>
#include <glib.h>
#include <inttypes.h>
#include <math.h>

enum { WAYS = 24, SETS = 512, CAPACITY_LINES = WAYS * SETS, TENSOR_LINES = 4 * CAPACITY_LINES };

typedef struct {
    uint64_t line, used; // `used` is 0 in an empty way
    unsigned valid, dirty;
} way;

typedef struct {
    l2_cache *cache;
    l2_tensor *tensor;
    l2_traffic got, wanted;
    uint16_t set_of[TENSOR_LINES];
    way sets[SETS][WAYS];
    uint64_t uses;
} twins;

static twins *twins_create(void)
{
    twins *both = g_new0(twins, 1);
    both->cache = l2_create((uint64_t)CAPACITY_LINES * L2_LINE_BYTES, WAYS);
    both->tensor = l2_open_tensor(both->cache, &(region){.size_bytes = (uint64_t)TENSOR_LINES * L2_LINE_BYTES});
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int line = 0; line < TENSOR_LINES; line++) {
        both->set_of[line] = g_rand_int_range(random, 0, SETS);
    }
    return both;
}

static void twins_destroy(twins *both)
{
    l2_destroy(both->cache);
    g_free(both);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(twins, twins_destroy)

static way *find_way(twins *both, uint64_t line)
{
    way *set = both->sets[both->set_of[line]], *oldest = set;
    for (way *each = set; each < set + WAYS; each++) {
        if (each->used != 0 && each->line == line) {
            return each;
        }
        oldest = each->used < oldest->used ? each : oldest;
    }
    both->wanted.hbm_write_sectors += __builtin_popcount(oldest->dirty);
    *oldest = (way){.line = line};
    return oldest;
}

static void use_burst(twins *both, uint64_t begin, uint64_t end, l2_access access)
{
    for (uint64_t line = begin / L2_LINE_BYTES; line * L2_LINE_BYTES < end; line++) {
        unsigned sectors = 0;
        for (uint64_t i = 0, first = line * L2_LINE_BYTES; i < 4; i++, first += L2_SECTOR_BYTES) {
            sectors |= (unsigned)(first < end && first + L2_SECTOR_BYTES > begin) << i;
        }
        way *found = find_way(both, line);
        int missing = __builtin_popcount(sectors & ~found->valid);
        bool fetches = missing > 0 && access != L2_WRITE;
        both->wanted.sectors += __builtin_popcount(sectors);
        both->wanted.missed_sectors += missing;
        both->wanted.hbm_read_sectors += fetches ? 4 : 0;
        found->valid |= fetches ? 0xf : sectors;
        found->dirty |= access != L2_READ ? sectors : 0;
        found->used = ++both->uses;
    }
}

static void use_rows(twins *both, uint64_t address, uint64_t run_bytes, uint32_t rows, uint64_t pitch_bytes,
                     l2_access access)
{
    gm_span span = {both->tensor, address, run_bytes, {pitch_bytes}, {rows, 1, 1}};
    l2_traffic traffic = l2_transfer(both->cache, &span, 1, access, 0, 0);
    both->got.sectors += traffic.sectors;
    both->got.missed_sectors += traffic.missed_sectors;
    both->got.hbm_read_sectors += traffic.hbm_read_sectors;
    both->got.hbm_write_sectors += traffic.hbm_write_sectors;
    for (uint64_t row = 0; row < rows; row++) {
        use_burst(both, address + row * pitch_bytes, address + row * pitch_bytes + run_bytes, access);
    }
}

static void assert_near(const twins *both, double tolerance)
{
    const l2_traffic *got = &both->got, *wanted = &both->wanted;
    double allowed = tolerance * (double)wanted->sectors;
    cr_assert_eq(got->sectors, wanted->sectors);
    cr_expect_leq(fabs((double)got->hbm_read_sectors - (double)wanted->hbm_read_sectors), allowed,
                  "%" PRIu64 " sectors read, not %" PRIu64, got->hbm_read_sectors, wanted->hbm_read_sectors);
    cr_expect_leq(fabs((double)got->hbm_write_sectors - (double)wanted->hbm_write_sectors), allowed,
                  "%" PRIu64 " sectors written, not %" PRIu64, got->hbm_write_sectors, wanted->hbm_write_sectors);
}

// A few boxes that overlap come again and again, so tiles form and dissolve.
Test(l2, is_exact_while_everything_fits)
{
    enum { BOXES = 12 };
    static const uint64_t pitches[] = {1024, 1536, 2048, 1152, 1056, 1026};
    for (guint32 seed = 0; seed < 40; seed++) {
        g_autoptr(twins) both = twins_create();
        g_autoptr(GRand) order = g_rand_new_with_seed(seed);
        for (int i = 0; i < 60; i++) {
            g_autoptr(GRand) box = g_rand_new_with_seed(seed * BOXES + g_rand_int_range(order, 0, BOXES));
            uint64_t grain = g_rand_boolean(box) ? 128 : 2,
                     address = grain * g_rand_int_range(box, 0, 200000 / (int)grain);
            uint64_t run_bytes = grain * g_rand_int_range(box, 1, 512 / (int)grain + 1);
            uint32_t rows = g_rand_int_range(box, 1, 100);
            int dice = g_rand_int_range(order, 0, 10);
            use_rows(both, address, run_bytes, rows, pitches[g_rand_int_range(box, 0, G_N_ELEMENTS(pitches))],
                     dice == 0   ? L2_WRITE
                     : dice == 1 ? L2_ATOMIC
                                 : L2_READ);
            cr_assert_eq(both->got.missed_sectors, both->wanted.missed_sectors, "seed %u, use %d", seed, i);
        }
        assert_near(both, 0);
    }
}

Test(l2, loses_what_a_hashed_cache_loses_as_a_loop_outgrows_it)
{
    enum { CHUNK_BYTES = 32 * L2_LINE_BYTES };
    for (int eighths = 4; eighths <= 16; eighths++) {
        g_autoptr(twins) both = twins_create();
        uint64_t size_bytes = (uint64_t)CAPACITY_LINES * L2_LINE_BYTES / 8 * eighths;
        for (int pass = 0; pass < 5; pass++) {
            for (uint64_t address = 0; address < size_bytes; address += CHUNK_BYTES) {
                use_rows(both, address, CHUNK_BYTES, 1, 0, L2_READ);
            }
        }
        assert_near(both, 0.03);
    }
}

Test(l2, writes_back_what_a_stream_pushes_out_and_keeps_what_is_in_use)
{
    enum { CHUNK_BYTES = 32 * L2_LINE_BYTES };
    const uint64_t capacity_bytes = (uint64_t)CAPACITY_LINES * L2_LINE_BYTES;
    g_autoptr(twins) both = twins_create();
    for (uint64_t address = capacity_bytes; address < 4 * capacity_bytes; address += CHUNK_BYTES) {
        use_rows(both, address % (capacity_bytes / 4), CHUNK_BYTES, 1, 0, L2_READ);
        use_rows(both, address, CHUNK_BYTES, 1, 0, L2_WRITE);
    }
    cr_assert_gt(both->wanted.hbm_write_sectors, both->wanted.sectors / 3);
    assert_near(both, 0.01);
}
