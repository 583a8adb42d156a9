// Numbers the boxes that a launch touches in one on-chip memory.
//
// Most kernels go over the same few boxes again and again, on every core. Once a box has a number, which others it
// overlaps is known, and whatever a core remembers about it is one element of a small array.
#pragma once

#include "sim/check/access.h"

enum {
    MAX_REPEATS = 255,
    NO_REPEAT = MAX_REPEATS,
    MAX_RIVALS = 60,
    REPEAT_SLOTS = 1024,
};

typedef struct {
    uint8_t number, strand;
} repeat_rival;

// What all the accesses of one call to one box have in common: all but their core, block, sequence and stamp.
typedef struct repeat_caller {
    memory_access by;
    struct repeat_caller *next;
} repeat_caller;

// One box, as one strand reads it or writes it.
typedef struct {
    uint8_t strand;
    bool write;
    uint8_t rival_count;
    repeat_rival rivals[MAX_RIVALS]; // those that share a byte with it where either writes, which may be itself
    byte_box box;
    repeat_caller *callers; // a list
} repeat;

// Empty when all zero.
typedef struct {
    bool has_given_up; // on a kernel with too many boxes. No access has a number from then on
    int count;
    uint8_t slots[REPEAT_SLOTS]; // a hash table of their numbers plus one
    repeat items[MAX_REPEATS];
} repeat_table;

void repeats_destroy(repeat_table *table);
// It lives as long as the table.
const repeat_caller *repeats_caller(repeat_table *table, uint8_t number, const memory_access *by);

// For repeats_number.
uint8_t repeats_add(repeat_table *table, const touch *access, uint32_t slot);

// The access's number, or NO_REPEAT.
static inline uint8_t repeats_number(repeat_table *table, const touch *access)
{
    if (table->has_given_up) {
        return NO_REPEAT;
    }
    uint32_t slot = (box_hash(&access->box) + access->by.strand) % REPEAT_SLOTS;
    for (; table->slots[slot] != 0; slot = (slot + 1) % REPEAT_SLOTS) {
        uint8_t number = table->slots[slot] - 1;
        const repeat *known = &table->items[number];
        if (known->strand == access->by.strand && known->write == access->by.write &&
            box_equal(&known->box, &access->box)) {
            return number;
        }
    }
    return repeats_add(table, access, slot);
}
