#include "sim/check/interval_tree.h"

#include <glib.h>
#include <stdbool.h>

static uint64_t priority(const interval_node *node)
{
    uint64_t mixed = node->serial * 0x9E3779B97F4A7C15;
    return (mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93;
}

static bool precedes(const interval_node *node, const interval_node *other)
{
    return node->begin != other->begin ? node->begin < other->begin : node->serial < other->serial;
}

static interval_node *refresh(interval_node *node)
{
    node->last_end = node->end;
    if (node->left != NULL) {
        node->last_end = MAX(node->last_end, node->left->last_end);
    }
    if (node->right != NULL) {
        node->last_end = MAX(node->last_end, node->right->last_end);
    }
    return node;
}

static void split(interval_node *root, const interval_node *at, interval_node **before, interval_node **after)
{
    if (root == NULL) {
        *before = *after = NULL;
    } else if (precedes(root, at)) {
        split(root->right, at, &root->right, after);
        *before = refresh(root);
    } else {
        split(root->left, at, before, &root->left);
        *after = refresh(root);
    }
}

static interval_node *merge(interval_node *before, interval_node *after)
{
    if (before == NULL || after == NULL) {
        return before != NULL ? before : after;
    }
    if (priority(before) > priority(after)) {
        before->right = merge(before->right, after);
        return refresh(before);
    }
    after->left = merge(before, after->left);
    return refresh(after);
}

void interval_insert(interval_tree *tree, interval_node *node)
{
    node->serial = ++tree->inserted;
    interval_node **link = &tree->root;
    while (*link != NULL && priority(*link) > priority(node)) {
        (*link)->last_end = MAX((*link)->last_end, node->end);
        link = precedes(node, *link) ? &(*link)->left : &(*link)->right;
    }
    split(*link, node, &node->left, &node->right);
    *link = refresh(node);
}

static interval_node *without(interval_node *root, const interval_node *node)
{
    if (root == node) {
        return merge(root->left, root->right);
    }
    interval_node **link = precedes(node, root) ? &root->left : &root->right;
    *link = without(*link, node);
    return refresh(root);
}

void interval_remove(interval_tree *tree, const interval_node *node)
{
    tree->root = without(tree->root, node);
}

static void visit_below(interval_node *node, uint64_t begin, uint64_t end, interval_visitor visit, void *context)
{
    while (node != NULL && node->last_end > begin) {
        visit_below(node->left, begin, end, visit, context);
        if (node->begin >= end) {
            return;
        }
        interval_node *right = node->right;
        if (node->end > begin) {
            visit(node, context);
        }
        node = right;
    }
}

void interval_visit(const interval_tree *tree, uint64_t begin, uint64_t end, interval_visitor visit, void *context)
{
    visit_below(tree->root, begin, end, visit, context);
}
