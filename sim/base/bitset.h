// A set of small numbers in which an empty range of any length is searched in a few steps.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { BITSET_LEVELS = 4, BITSET_LEVEL_SHIFT = 6 };

typedef struct {
    // Level 0 has a bit for each number. Each level above has a bit for each word below it that is not zero.
    uint64_t *levels[BITSET_LEVELS];
} bitset;

void bitset_init(bitset *set, uint64_t size); // empty
void bitset_finish(bitset *set);

void bitset_add_range(bitset *set, uint64_t begin, uint64_t end);
void bitset_remove_range(bitset *set, uint64_t begin, uint64_t end);
// The first member in [begin, end), or `end`.
uint64_t bitset_next(const bitset *set, uint64_t begin, uint64_t end);
// The first number in [begin, end) that is no member, or `end`.
uint64_t bitset_next_absent(const bitset *set, uint64_t begin, uint64_t end);

static inline bool bitset_has(const bitset *set, uint64_t member)
{
    return (set->levels[0][member / 64] >> (member % 64)) & 1;
}

// Bits `first` to `last` of a word, both taken modulo 64.
static inline uint64_t bitset_word_mask(uint64_t first, uint64_t last)
{
    return (UINT64_MAX << (first % 64)) & (UINT64_MAX >> (63 - last % 64));
}

// Whether [begin, end), which must not be empty, has no member. One word of the level that spans it usually tells.
static inline bool bitset_has_none(const bitset *set, uint64_t begin, uint64_t end)
{
    unsigned level = (63U - __builtin_clzll((begin ^ (end - 1)) | 1)) / BITSET_LEVEL_SHIFT;
    uint64_t first = begin >> (level * BITSET_LEVEL_SHIFT);
    uint64_t last = (end - 1) >> (level * BITSET_LEVEL_SHIFT);
    if (level < BITSET_LEVELS && (set->levels[level][first / 64] & bitset_word_mask(first, last)) == 0) {
        return true;
    }
    return bitset_next(set, begin, end) == end;
}
