// Finds, among pieces of one pitch, those that another piece may share a byte with.
//
// Think of memory as a matrix with rows of `pitch_bytes`. A piece is then a rectangle. The tree is a treap by first
// byte, in which each node knows the addresses and the columns of all the pieces below it, so a search passes over the
// columns that it does not touch, however far the pieces reach.
#pragma once

#include "sim/diagnostics/regions.h"

#include <glib.h>

// Rows of `run_bytes` that are `pitch_bytes` apart, or a single row and a pitch of 0.
typedef struct {
    uint64_t begin, end;
    uint64_t run_bytes, pitch_bytes;
} piece;

// A range that passes the pitch goes on in the next row.
typedef struct {
    uint32_t begin, end;
} column_range;

enum { PIECE_TREE_MAX_PITCH_BYTES = INT32_MAX };

typedef struct piece_node piece_node;
struct piece_node {
    piece_node *left, *right;
    uint64_t begin, end;
    uint64_t subtree_end;
    column_range columns, subtree_columns;
    uint64_t serial; // breaks ties and gives the priority, so that a tree has the same shape on every run
    void *owner;
};

typedef struct {
    piece_node *root;
    uint64_t pitch_bytes;        // of all its pieces
    uint64_t longest_span_bytes; // of any that it has had
    uint64_t inserted;
} piece_tree;

// The caller provides the node, and keeps it until it is removed.
void piece_tree_insert(piece_tree *tree, piece_node *node, piece added, void *owner);
void piece_tree_remove(piece_tree *tree, const piece_node *node);
// Appends the owner of every piece that shares a byte with `sought`, which may have any pitch, and perhaps of a few
// that only lie near it.
void piece_tree_find(const piece_tree *tree, piece sought, GPtrArray *owners);
