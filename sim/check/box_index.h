// A set of boxes that is searched by the bytes that they touch, and not by their spans. The cost of a search grows with
// the rows of the boxes and with what it finds, but only as the logarithm of the size of the set.
#pragma once

#include "sim/check/box.h"
#include "sim/check/piece_tree.h"

// Its owner sets `box` and `serial`, and the index the rest.
typedef struct {
    piece_node only;   // the storage of `nodes` if there is one
    piece_node *nodes; // one for each piece of the box
    uint64_t node_count;
    piece_tree *tree;
    uint64_t serial; // orders boxes with the same first byte
    byte_box box;
} indexed_box;

enum { BOX_INDEX_PITCHES = 8 };

// Empty when all zero. It must not move while it has members.
typedef struct {
    piece_tree rows; // single rows, which is how a box is kept if no tree is free for its pitch
    piece_tree pitches[BOX_INDEX_PITCHES];
    int pitch_count;
} box_index;

void box_index_add(box_index *index, indexed_box *member);
void box_index_remove(indexed_box *member);
// Frees what a member holds, when its whole index is dropped.
void indexed_box_finish(indexed_box *member);

// Appends every member that has a byte within `margin_bytes` of one of the box's, and perhaps a few that lie near.
// They come in no order, and may repeat.
void box_index_find(const box_index *index, const byte_box *box, uint64_t margin_bytes, GPtrArray *found);
// Orders what was found by first byte and serial, and leaves each member once.
void box_index_sort(GPtrArray *found);
