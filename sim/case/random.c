#include "sim/case/random.h"

#include <glib.h>

// Types of 8 and 16 bits draw from this many evenly spaced levels, so a large tensor costs one look-up an element.
enum { LEVELS = 1 << 16, DRAWS_PER_WORD = 4 };

struct random_source {
    uint64_t seed;
    aicsim_dtype dtype;
    double low, high;
    bool has_table;
    uint16_t table[]; // the bits of each level
};

// SplitMix64.
static inline uint64_t word_at(uint64_t seed, uint64_t position)
{
    uint64_t z = seed + (position + 1) * UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ (z >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94D049BB133111EB);
    return z ^ (z >> 31);
}

static bool is_narrow(aicsim_dtype dtype)
{
    return aicsim_dtype_bytes(dtype) <= sizeof(uint16_t);
}

static uint16_t level_bits(const random_source *source, unsigned level)
{
    if (!aicsim_dtype_is_float(source->dtype)) {
        return (uint16_t)((int64_t)source->low + ((int64_t)(source->high - source->low + 1) * level >> 16));
    }
    double value = source->low + (source->high - source->low) * level / (LEVELS - 1);
    uint16_t bits;
    aicsim_from_doubles(source->dtype, &value, 1, &bits);
    return bits;
}

random_source *random_create(uint64_t seed, const char *name, aicsim_dtype dtype, double low, double high,
                             size_t element_count)
{
    bool has_table = is_narrow(dtype) && element_count > LEVELS;
    random_source *source = g_malloc(sizeof *source + (has_table ? LEVELS * sizeof *source->table : 0));
    *source = (random_source){word_at(seed, 0), dtype, low, high, has_table};
    for (const char *c = name; *c; c++) {
        source->seed = word_at(source->seed ^ (uint8_t)*c, 0);
    }
    for (unsigned level = 0; has_table && level < LEVELS; level++) {
        source->table[level] = level_bits(source, level);
    }
    return source;
}

static inline void store_narrow(void *elements, size_t index, uint16_t bits, bool is_byte)
{
    if (is_byte) {
        ((uint8_t *)elements)[index] = (uint8_t)bits;
    } else {
        ((uint16_t *)elements)[index] = bits;
    }
}

static uint16_t narrow_at(const random_source *source, size_t index)
{
    uint16_t level = (uint16_t)(word_at(source->seed, index / DRAWS_PER_WORD) >> 16 * (index % DRAWS_PER_WORD));
    return source->has_table ? source->table[level] : level_bits(source, level);
}

__attribute__((always_inline)) static inline void read_narrow(const random_source *source, size_t first, size_t count,
                                                              void *elements, bool is_byte)
{
    size_t done = 0;
    for (; done < count && (first + done) % DRAWS_PER_WORD != 0; done++) {
        store_narrow(elements, done, narrow_at(source, first + done), is_byte);
    }
    uint64_t seed = source->seed, position = (first + done) / DRAWS_PER_WORD;
    for (size_t words = source->has_table ? (count - done) / DRAWS_PER_WORD : 0; words > 0; words--) {
        uint64_t word = word_at(seed, position++);
#pragma GCC unroll 4
        for (int draw = 0; draw < DRAWS_PER_WORD; draw++) {
            store_narrow(elements, done++, source->table[(uint16_t)(word >> 16 * draw)], is_byte);
        }
    }
    for (; done < count; done++) {
        store_narrow(elements, done, narrow_at(source, first + done), is_byte);
    }
}

// Two from each word.
static void read_floats(const random_source *source, size_t first, size_t count, float *elements)
{
    double low = source->low, step = (source->high - low) / UINT32_MAX;
    uint64_t word = word_at(source->seed, first / 2) >> 32;
    for (size_t i = first; i < first + count; i++, word >>= 32) {
        if (i % 2 == 0) {
            word = word_at(source->seed, i / 2);
        }
        elements[i - first] = (float)(low + step * (uint32_t)word);
    }
}

static void read_wide_integers(const random_source *source, size_t first, size_t count, void *elements)
{
    uint64_t low = (uint64_t)(__int128)source->low;
    unsigned __int128 span = (unsigned __int128)((__int128)source->high - (__int128)source->low) + 1;
    bool is_32_bits = aicsim_dtype_bytes(source->dtype) == sizeof(uint32_t);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = low + (uint64_t)(word_at(source->seed, first + i) * span >> 64);
        if (is_32_bits) {
            ((uint32_t *)elements)[i] = (uint32_t)bits;
        } else {
            ((uint64_t *)elements)[i] = bits;
        }
    }
}

void random_read(const random_source *source, size_t first, size_t count, void *elements)
{
    if (aicsim_dtype_bytes(source->dtype) == 1) {
        read_narrow(source, first, count, elements, true);
    } else if (is_narrow(source->dtype)) {
        read_narrow(source, first, count, elements, false);
    } else if (source->dtype == AICSIM_FP32) {
        read_floats(source, first, count, elements);
    } else {
        read_wide_integers(source, first, count, elements);
    }
}
