#include "sim/check/piece_tree.h"

static uint64_t priority(const piece_node *node)
{
    uint64_t mixed = node->serial * 0x9E3779B97F4A7C15;
    return (mixed ^ (mixed >> 32)) * 0xD6E8FEB86659FD93;
}

static bool precedes(const piece_node *node, const piece_node *other)
{
    return node->begin != other->begin ? node->begin < other->begin : node->serial < other->serial;
}

static column_range columns_of(const piece_tree *tree, uint64_t begin, uint64_t run_bytes)
{
    if (tree->pitch_bytes == 0) {
        return (column_range){0};
    }
    uint64_t first = begin % tree->pitch_bytes;
    return (column_range){first, first + MIN(run_bytes, tree->pitch_bytes)};
}

static void include_subtree(piece_node *node, const piece_node *below)
{
    if (below != NULL) {
        node->subtree_end = MAX(node->subtree_end, below->subtree_end);
        node->subtree_columns.begin = MIN(node->subtree_columns.begin, below->subtree_columns.begin);
        node->subtree_columns.end = MAX(node->subtree_columns.end, below->subtree_columns.end);
    }
}

static piece_node *refresh(piece_node *node)
{
    node->subtree_end = node->end;
    node->subtree_columns = node->columns;
    include_subtree(node, node->left);
    include_subtree(node, node->right);
    return node;
}

static void split(piece_node *root, const piece_node *at, piece_node **before, piece_node **after)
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

static piece_node *merge(piece_node *before, piece_node *after)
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

void piece_tree_insert(piece_tree *tree, piece_node *node, piece added, void *owner)
{
    *node = (piece_node){.begin = added.begin,
                         .end = added.end,
                         .columns = columns_of(tree, added.begin, added.run_bytes),
                         .serial = ++tree->inserted,
                         .owner = owner};
    refresh(node);
    tree->longest_span_bytes = MAX(tree->longest_span_bytes, added.end - added.begin);
    piece_node **link = &tree->root;
    while (*link != NULL && priority(*link) > priority(node)) {
        include_subtree(*link, node);
        link = precedes(node, *link) ? &(*link)->left : &(*link)->right;
    }
    split(*link, node, &node->left, &node->right);
    *link = refresh(node);
}

static piece_node *without(piece_node *root, const piece_node *node)
{
    if (root == node) {
        return merge(root->left, root->right);
    }
    piece_node **link = precedes(node, root) ? &root->left : &root->right;
    *link = without(*link, node);
    return refresh(root);
}

void piece_tree_remove(piece_tree *tree, const piece_node *node)
{
    tree->root = without(tree->root, node);
}

typedef struct {
    const piece_tree *tree;
    piece sought;
    column_range first_row_columns;
    uint64_t period_rows; // after which the columns of its rows repeat
    GPtrArray *owners;
} piece_search;

static bool columns_meet(const piece_tree *tree, column_range left, column_range right)
{
    uint64_t pitch_bytes = tree->pitch_bytes;
    return pitch_bytes == 0 || (left.begin < right.end && right.begin < left.end) ||
           left.begin + pitch_bytes < right.end || right.begin + pitch_bytes < left.end;
}

// Whether some row of the sought piece, which has another pitch than the tree, reaches into the addresses and columns.
static bool some_row_meets(const piece_search *search, byte_range bytes, column_range columns)
{
    const piece *sought = &search->sought;
    uint64_t row = sought->begin;
    if (row + sought->run_bytes <= bytes.begin) {
        row += ((bytes.begin - row - sought->run_bytes) / sought->pitch_bytes + 1) * sought->pitch_bytes;
    }
    uint64_t end = MIN(bytes.end, sought->end - sought->run_bytes + 1);
    for (uint64_t i = 0; i < search->period_rows && row < end; i++, row += sought->pitch_bytes) {
        if (columns_meet(search->tree, columns_of(search->tree, row, sought->run_bytes), columns)) {
            return true;
        }
    }
    return false;
}

static inline bool may_meet(const piece_search *search, byte_range bytes, column_range columns)
{
    const piece *sought = &search->sought;
    if (bytes.end <= sought->begin || sought->end <= bytes.begin ||
        (search->period_rows == 1 && !columns_meet(search->tree, search->first_row_columns, columns))) {
        return false;
    }
    return sought->pitch_bytes == 0 || sought->pitch_bytes == search->tree->pitch_bytes ||
           some_row_meets(search, bytes, columns);
}

// No piece of the subtree begins before `lowest`.
static void find_below(const piece_search *search, const piece_node *node, uint64_t lowest)
{
    while (node != NULL && may_meet(search, (byte_range){lowest, node->subtree_end}, node->subtree_columns)) {
        // This saves a visit to the left child, which in a large tree is a cache miss.
        if (node->begin + search->tree->longest_span_bytes > search->sought.begin) {
            find_below(search, node->left, lowest);
        }
        if (node->begin >= search->sought.end) {
            return;
        }
        if (may_meet(search, (byte_range){node->begin, node->end}, node->columns)) {
            g_ptr_array_add(search->owners, node->owner);
        }
        lowest = node->begin;
        node = node->right;
    }
}

static uint64_t period_in_rows(uint64_t tree_pitch_bytes, uint64_t step_bytes)
{
    if (tree_pitch_bytes == 0) {
        return 1;
    }
    uint64_t divisor = tree_pitch_bytes; // Euclid's greatest common one
    while (step_bytes != 0) {
        uint64_t rest = divisor % step_bytes;
        divisor = step_bytes;
        step_bytes = rest;
    }
    return tree_pitch_bytes / divisor;
}

void piece_tree_find(const piece_tree *tree, piece sought, GPtrArray *owners)
{
    if (tree->root == NULL) {
        return;
    }
    piece_search search = {.tree = tree,
                           .sought = sought,
                           .first_row_columns = columns_of(tree, sought.begin, sought.run_bytes),
                           .period_rows = period_in_rows(tree->pitch_bytes, sought.pitch_bytes),
                           .owners = owners};
    find_below(&search, tree->root, 0);
}
