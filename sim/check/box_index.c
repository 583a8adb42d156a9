#include "sim/check/box_index.h"

// A copy of two rows is often a gather, with a new pitch each time.
enum { FEWEST_ROWS_FOR_A_PITCH = 3 };

// A box as pieces of one shape.
typedef struct {
    byte_box starts; // its rows begin where the pieces do
    uint64_t span_bytes, run_bytes, pitch_bytes;
} piece_cut;

static piece_cut cut_into_rows(const byte_box *box)
{
    return (piece_cut){.starts = *box, .span_bytes = box->run_bytes, .run_bytes = box->run_bytes};
}

// Each piece runs along the longest dimension, so that there are as few as can be.
static piece_cut cut_into_strided_pieces(const byte_box *box)
{
    piece_cut cut = cut_into_rows(box);
    if (box->dimensions == 0) {
        return cut;
    }
    uint32_t longest = 0;
    for (uint32_t d = 1; d < box->dimensions; d++) {
        if (box->count[d] > box->count[longest]) {
            longest = d;
        }
    }
    if (box->count[longest] >= FEWEST_ROWS_FOR_A_PITCH) {
        cut.pitch_bytes = box->stride_bytes[longest];
        cut.span_bytes += (box->count[longest] - 1) * cut.pitch_bytes;
        cut.starts.count[longest] = 1;
    }
    return cut;
}

static piece piece_at(const piece_cut *cut, uint64_t begin)
{
    return (piece){begin, begin + cut->span_bytes, cut->run_bytes, cut->pitch_bytes};
}

// NULL if every tree is taken by another pitch.
static piece_tree *tree_for_pitch(box_index *index, uint64_t pitch_bytes)
{
    if (pitch_bytes == 0 || pitch_bytes > PIECE_TREE_MAX_PITCH_BYTES) {
        return NULL;
    }
    piece_tree *spare = NULL;
    for (piece_tree *tree = index->pitches; tree < index->pitches + index->pitch_count; tree++) {
        if (tree->pitch_bytes == pitch_bytes) {
            return tree;
        }
        if (tree->root == NULL) {
            spare = tree;
        }
    }
    if (spare == NULL && index->pitch_count < BOX_INDEX_PITCHES) {
        spare = &index->pitches[index->pitch_count++];
    }
    if (spare != NULL) {
        spare->pitch_bytes = pitch_bytes;
    }
    return spare;
}

void box_index_add(box_index *index, indexed_box *member)
{
    piece_cut cut = cut_into_strided_pieces(&member->box);
    member->tree = tree_for_pitch(index, cut.pitch_bytes);
    if (member->tree == NULL) {
        member->tree = &index->rows;
        cut = cut_into_rows(&member->box);
    }
    member->node_count = 1;
    for (uint32_t d = 0; d < cut.starts.dimensions; d++) {
        member->node_count *= cut.starts.count[d];
    }
    member->nodes = member->node_count == 1 ? &member->only : g_new(piece_node, member->node_count);
    piece_node *node = member->nodes;
    for (box_row start = box_first_row(&cut.starts); start.begin < start.end; box_next_row(&cut.starts, &start)) {
        piece_tree_insert(member->tree, node++, piece_at(&cut, start.begin), member);
    }
}

void indexed_box_finish(indexed_box *member)
{
    if (member->node_count > 1) {
        g_free(member->nodes);
    }
    member->node_count = 0;
}

void box_index_remove(indexed_box *member)
{
    for (uint64_t i = 0; i < member->node_count; i++) {
        piece_tree_remove(member->tree, &member->nodes[i]);
    }
    indexed_box_finish(member);
}

void box_index_find(const box_index *index, const byte_box *box, uint64_t margin_bytes, GPtrArray *found)
{
    piece_cut cut = cut_into_strided_pieces(box);
    cut.span_bytes += 2 * margin_bytes;
    cut.run_bytes += 2 * margin_bytes;
    for (box_row start = box_first_row(&cut.starts); start.begin < start.end; box_next_row(&cut.starts, &start)) {
        piece sought = piece_at(&cut, start.begin - margin_bytes);
        piece_tree_find(&index->rows, sought, found);
        for (int i = 0; i < index->pitch_count; i++) {
            piece_tree_find(&index->pitches[i], sought, found);
        }
    }
}

static int by_first_byte(gconstpointer left_pointer, gconstpointer right_pointer)
{
    const indexed_box *left = *(indexed_box *const *)left_pointer;
    const indexed_box *right = *(indexed_box *const *)right_pointer;
    if (left->box.begin != right->box.begin) {
        return left->box.begin < right->box.begin ? -1 : 1;
    }
    if (left->serial != right->serial) {
        return left->serial < right->serial ? -1 : 1;
    }
    return 0;
}

void box_index_sort(GPtrArray *found)
{
    if (found->len < 2) {
        return;
    }
    g_ptr_array_sort(found, by_first_byte);
    guint kept = 1;
    for (guint i = 1; i < found->len; i++) {
        if (found->pdata[i] != found->pdata[kept - 1]) {
            found->pdata[kept++] = found->pdata[i];
        }
    }
    g_ptr_array_set_size(found, (int)kept);
}
