// Finds the intervals that meet a range: a treap by start, in which each node knows the last end below it.
#pragma once

#include <stdint.h>

// The first member of whatever the tree holds. Its owner sets `begin` and `end`.
typedef struct interval_node interval_node;
struct interval_node {
    uint64_t begin, end;
    uint64_t last_end;
    uint64_t serial; // breaks ties and gives the priority, so that a tree has the same shape on every run
    interval_node *left, *right;
};

typedef struct {
    interval_node *root;
    uint64_t inserted;
} interval_tree;

// It must not change the tree.
typedef void (*interval_visitor)(interval_node *node, void *context);

void interval_insert(interval_tree *tree, interval_node *node);
void interval_remove(interval_tree *tree, const interval_node *node);
// In order of start. The visitor may free its node if the tree is not used again.
void interval_visit(const interval_tree *tree, uint64_t begin, uint64_t end, interval_visitor visit, void *context);
