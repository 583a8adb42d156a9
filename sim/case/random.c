#include "sim/case/random.h"

#include <glib.h>
#include <math.h>

// Narrow types draw from this many evenly spaced levels, so a large tensor costs one look-up an element.
enum { LEVELS = 1 << 16, DRAWS_PER_WORD = 4 };

typedef struct {
    uint64_t state;
    aicsim_dtype dtype;
    double low, high;
} generator;

// SplitMix64.
static inline uint64_t next_word(uint64_t *state)
{
    uint64_t z = *state += UINT64_C(0x9E3779B97F4A7C15);
    z = (z ^ (z >> 30)) * UINT64_C(0xBF58476D1CE4E5B9);
    z = (z ^ (z >> 27)) * UINT64_C(0x94D049BB133111EB);
    return z ^ (z >> 31);
}

static uint16_t level_bits(const generator *from, unsigned level)
{
    if (!aicsim_dtype_is_float(from->dtype)) {
        return (uint16_t)((int64_t)from->low + ((int64_t)(from->high - from->low + 1) * level >> 16));
    }
    double value = from->low + (from->high - from->low) * level / (LEVELS - 1);
    uint16_t bits;
    aicsim_from_doubles(from->dtype, &value, 1, &bits);
    return bits;
}

static inline void store_narrow(void *elements, size_t index, uint16_t bits, bool is_byte)
{
    if (is_byte) {
        ((uint8_t *)elements)[index] = (uint8_t)bits;
    } else {
        ((uint16_t *)elements)[index] = bits;
    }
}

static void fill_narrow(generator from, void *elements, size_t count)
{
    bool is_byte = aicsim_dtype_bytes(from.dtype) == 1;
    uint64_t state = from.state, word = 0;
    size_t done = 0;
    if (count > LEVELS) {
        g_autofree uint16_t *levels = g_new(uint16_t, LEVELS);
        for (unsigned level = 0; level < LEVELS; level++) {
            levels[level] = level_bits(&from, level);
        }
        for (; done + DRAWS_PER_WORD <= count; done += DRAWS_PER_WORD) {
            word = next_word(&state);
#pragma GCC unroll 4
            for (int draw = 0; draw < DRAWS_PER_WORD; draw++) {
                store_narrow(elements, done + draw, levels[(uint16_t)(word >> 16 * draw)], is_byte);
            }
        }
    }
    for (; done < count; done++) {
        word = done % DRAWS_PER_WORD == 0 ? next_word(&state) : word >> 16;
        store_narrow(elements, done, level_bits(&from, (uint16_t)word), is_byte);
    }
}

static void fill_floats(generator from, float *elements, size_t count)
{
    double step = (from.high - from.low) / UINT32_MAX;
    for (size_t i = 0; i < count; i += 2) {
        uint64_t word = next_word(&from.state);
        elements[i] = (float)(from.low + step * (uint32_t)word);
        if (i + 1 < count) {
            elements[i + 1] = (float)(from.low + step * (uint32_t)(word >> 32));
        }
    }
}

static void fill_wide_integers(generator from, void *elements, size_t count)
{
    uint64_t low = (uint64_t)(__int128)from.low;
    unsigned __int128 span = (unsigned __int128)((__int128)from.high - (__int128)from.low) + 1;
    bool is_32_bits = aicsim_dtype_bytes(from.dtype) == sizeof(uint32_t);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = low + (uint64_t)(next_word(&from.state) * span >> 64);
        if (is_32_bits) {
            ((uint32_t *)elements)[i] = (uint32_t)bits;
        } else {
            ((uint64_t *)elements)[i] = bits;
        }
    }
}

void random_fill(uint64_t seed, const char *name, aicsim_dtype dtype, double low, double high, void *elements,
                 size_t count)
{
    generator from = {.state = next_word(&seed), .dtype = dtype, .low = low, .high = high};
    for (const char *c = name; *c; c++) {
        uint64_t mixed = from.state ^ (uint8_t)*c;
        from.state = next_word(&mixed);
    }
    if (aicsim_dtype_bytes(dtype) <= sizeof(uint16_t)) {
        fill_narrow(from, elements, count);
    } else if (dtype == AICSIM_FP32) {
        fill_floats(from, elements, count);
    } else {
        fill_wide_integers(from, elements, count);
    }
}
