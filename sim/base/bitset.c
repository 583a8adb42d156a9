#include "sim/base/bitset.h"

#include <glib.h>
#include <string.h>

void bitset_init(bitset *set, uint64_t size)
{
    for (int level = 0; level < BITSET_LEVELS; level++) {
        size = size / 64 + 1;
        set->levels[level] = g_new0(uint64_t, size);
    }
}

void bitset_finish(bitset *set)
{
    for (int level = 0; level < BITSET_LEVELS; level++) {
        g_free(set->levels[level]);
    }
}

void bitset_add_range(bitset *set, uint64_t begin, uint64_t end)
{
    for (int level = 0; level < BITSET_LEVELS && begin < end; level++) {
        uint64_t *words = set->levels[level];
        uint64_t first = begin / 64;
        uint64_t last = (end - 1) / 64;
        if (first == last) {
            words[first] |= bitset_word_mask(begin, end - 1);
        } else {
            words[first] |= bitset_word_mask(begin, 63);
            memset(words + first + 1, UINT8_MAX, (last - first - 1) * sizeof *words);
            words[last] |= bitset_word_mask(0, end - 1);
        }
        begin = first;
        end = last + 1;
    }
}

void bitset_remove_range(bitset *set, uint64_t begin, uint64_t end)
{
    for (int level = 0; level < BITSET_LEVELS && begin < end; level++) {
        uint64_t *words = set->levels[level];
        uint64_t first = begin / 64;
        uint64_t last = (end - 1) / 64;
        if (first == last) {
            words[first] &= ~bitset_word_mask(begin, end - 1);
        } else {
            words[first] &= ~bitset_word_mask(begin, 63);
            memset(words + first + 1, 0, (last - first - 1) * sizeof *words);
            words[last] &= ~bitset_word_mask(0, end - 1);
        }
        // The words at the two ends may have other members.
        begin = words[first] == 0 ? first : first + 1;
        end = words[last] == 0 ? last + 1 : last;
    }
}

static uint64_t next_in_level(const bitset *set, int level, uint64_t begin, uint64_t end)
{
    const uint64_t *words = set->levels[level];
    while (begin < end) {
        uint64_t members = words[begin / 64] >> (begin % 64);
        if (members != 0) {
            return MIN(end, begin + __builtin_ctzll(members));
        }
        uint64_t word = begin / 64 + 1;
        if (level + 1 < BITSET_LEVELS && word * 64 < end) {
            word = next_in_level(set, level + 1, word, (end + 63) / 64);
        }
        begin = word * 64;
    }
    return end;
}

uint64_t bitset_next(const bitset *set, uint64_t begin, uint64_t end)
{
    return next_in_level(set, 0, begin, end);
}

uint64_t bitset_next_absent(const bitset *set, uint64_t begin, uint64_t end)
{
    for (; begin < end; begin = (begin | 63) + 1) {
        uint64_t absent = ~set->levels[0][begin / 64] >> (begin % 64);
        if (absent != 0) {
            return MIN(end, begin + __builtin_ctzll(absent));
        }
    }
    return end;
}
