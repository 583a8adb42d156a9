// Thins out a crowd of different boxes that overlap in GM, such as tiles of ever new shapes in a workspace.
//
// The accesses of one strand end in order. So if the same program has since touched every byte of a box again, in the
// same way, then whatever races with the old access races with a newer one, and the old one is hidden.
#pragma once

#include "sim/check/access.h"

typedef struct {
    const byte_box *box;
    const memory_access *by;
    uint32_t owner; // for the caller
    bool is_hidden;
} crowd_member;

// Sets `is_hidden`, and changes the order of the members.
void crowd_mark_hidden(crowd_member *members, size_t count);
