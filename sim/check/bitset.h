// A set of small numbers in which a long empty range is searched in a few steps.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t *words;
    uint64_t *summary; // a bit for each word that is not zero
} bitset;

void bitset_init(bitset *set, uint64_t size); // empty
void bitset_finish(bitset *set);

void bitset_fill(bitset *set, uint64_t begin, uint64_t end, bool value);
// The first member in [begin, end), or `end`.
uint64_t bitset_next(const bitset *set, uint64_t begin, uint64_t end);
// The first number in [begin, end) that is no member, or `end`.
uint64_t bitset_next_absent(const bitset *set, uint64_t begin, uint64_t end);

static inline bool bitset_has(const bitset *set, uint64_t member)
{
    return (set->words[member / 64] >> (member % 64)) & 1;
}
