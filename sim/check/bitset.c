#include "sim/check/bitset.h"

#include <glib.h>

void bitset_init(bitset *set, uint64_t size)
{
    set->words = g_new0(uint64_t, size / 64 + 1);
    set->summary = g_new0(uint64_t, size / 4096 + 1);
}

void bitset_finish(bitset *set)
{
    g_free(set->words);
    g_free(set->summary);
}

void bitset_fill(bitset *set, uint64_t begin, uint64_t end, bool value)
{
    while (begin < end) {
        uint64_t word = begin / 64;
        uint64_t stop = MIN(end, word * 64 + 64);
        uint64_t mask = (UINT64_MAX >> (64 - (stop - begin))) << (begin % 64);
        set->words[word] = value ? set->words[word] | mask : set->words[word] & ~mask;
        set->summary[word / 64] &= ~(UINT64_C(1) << (word % 64));
        set->summary[word / 64] |= (uint64_t)(set->words[word] != 0) << (word % 64);
        begin = stop;
    }
}

uint64_t bitset_next(const bitset *set, uint64_t begin, uint64_t end)
{
    if (begin >= end) {
        return end;
    }
    uint64_t here = set->words[begin / 64] >> (begin % 64);
    if (here != 0) {
        return MIN(end, begin + __builtin_ctzll(here));
    }
    for (uint64_t word = begin / 64 + 1; word * 64 < end; word = (word | 63) + 1) {
        uint64_t filled = set->summary[word / 64] >> (word % 64);
        if (filled != 0) {
            word += __builtin_ctzll(filled);
            return MIN(end, word * 64 + __builtin_ctzll(set->words[word]));
        }
    }
    return end;
}

uint64_t bitset_next_absent(const bitset *set, uint64_t begin, uint64_t end)
{
    for (; begin < end; begin = (begin | 63) + 1) {
        uint64_t absent = ~set->words[begin / 64] >> (begin % 64);
        if (absent != 0) {
            return MIN(end, begin + __builtin_ctzll(absent));
        }
    }
    return end;
}
