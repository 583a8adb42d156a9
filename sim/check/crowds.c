#include "sim/check/crowds.h"

#include "sim/base/bitset.h"

#include <glib.h>
#include <stdlib.h>

static int compare(uint64_t left, uint64_t right)
{
    if (left == right) {
        return 0;
    }
    return left < right ? -1 : 1;
}

static int by_program_and_use(const memory_access *left, const memory_access *right)
{
    if (left->block != right->block) {
        return compare(left->block, right->block);
    }
    if (left->core != right->core) {
        return compare(left->core, right->core);
    }
    return compare(access_use(left), access_use(right));
}

static int by_group_then_newest(const void *left_pointer, const void *right_pointer)
{
    const memory_access *left = ((const crowd_member *)left_pointer)->by;
    const memory_access *right = ((const crowd_member *)right_pointer)->by;
    int order = by_program_and_use(left, right);
    return order != 0 ? order : compare(right->sequence, left->sequence);
}

// `touched` has a bit for each byte of a stretch of 64, by the stretch's number. False if it had all of the row.
static bool add_row(GHashTable *touched, box_row row)
{
    bool is_new = false;
    for (uint64_t at = row.begin; at < row.end; at = (at | 63) + 1) {
        void *key = GSIZE_TO_POINTER(at / 64);
        uint64_t old_bytes = GPOINTER_TO_SIZE(g_hash_table_lookup(touched, key));
        uint64_t bytes = old_bytes | bitset_word_mask(at, MIN(at | 63, row.end - 1));
        if (bytes != old_bytes) {
            g_hash_table_insert(touched, key, GSIZE_TO_POINTER(bytes));
            is_new = true;
        }
    }
    return is_new;
}

void crowd_mark_hidden(crowd_member *members, size_t count)
{
    qsort(members, count, sizeof *members, by_group_then_newest);
    g_autoptr(GHashTable) touched = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        crowd_member *member = &members[i];
        if (i > 0 && by_program_and_use(members[i - 1].by, member->by) != 0) {
            g_hash_table_remove_all(touched);
        }
        member->is_hidden = true;
        for (box_row row = box_first_row(member->box); row.begin < row.end; box_next_row(member->box, &row)) {
            if (add_row(touched, row)) {
                member->is_hidden = false;
            }
        }
    }
}
