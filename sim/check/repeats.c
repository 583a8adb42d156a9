#include "sim/check/repeats.h"

#include <glib.h>

void repeats_destroy(repeat_table *table)
{
    for (int number = 0; table != NULL && number < table->count; number++) {
        for (repeat_caller *caller = table->items[number].callers, *next; caller != NULL; caller = next) {
            next = caller->next;
            g_free(caller);
        }
    }
    g_free(table);
}

static bool is_same_call(const memory_access *left, const memory_access *right)
{
    return left->site == right->site && left->form == right->form && left->region == right->region &&
           left->is_long == right->is_long && left->auto_synced == right->auto_synced;
}

const repeat_caller *repeats_caller(repeat_table *table, uint8_t number, const memory_access *by)
{
    repeat_caller **link = &table->items[number].callers;
    while (*link != NULL && !is_same_call(&(*link)->by, by)) {
        link = &(*link)->next;
    }
    if (*link == NULL) {
        *link = g_new(repeat_caller, 1);
        **link = (repeat_caller){.by = *by};
    }
    return *link;
}

static bool are_rivals(const repeat *left, const repeat *right)
{
    return (left->write || right->write) && left->box.begin < right->box.end && right->box.begin < left->box.end &&
           box_overlaps(&left->box, &right->box, NULL);
}

// False if it has too many.
static bool add_rival(repeat_table *table, uint8_t number, uint8_t rival)
{
    repeat *item = &table->items[number];
    if (item->rival_count == MAX_RIVALS) {
        return false;
    }
    item->rivals[item->rival_count++] = (repeat_rival){rival, table->items[rival].strand};
    return true;
}

static bool meet_rivals(repeat_table *table, uint8_t number)
{
    const repeat *added = &table->items[number];
    for (uint8_t other = 0; other < number; other++) {
        if (are_rivals(added, &table->items[other]) &&
            !(add_rival(table, number, other) && add_rival(table, other, number))) {
            return false;
        }
    }
    return !added->write || add_rival(table, number, number);
}

uint8_t repeats_add(repeat_table *table, const touch *access, uint32_t slot)
{
    if (table->count < MAX_REPEATS) {
        uint8_t number = (uint8_t)table->count++;
        table->items[number] = (repeat){.box = access->box, .strand = access->by.strand, .write = access->by.write};
        table->slots[slot] = number + 1;
        if (meet_rivals(table, number)) {
            return number;
        }
    }
    table->has_given_up = true;
    return NO_REPEAT;
}
