// Which tiles of an output are compared. A tile is the bytes of one store, or of several atomic stores to one place.
#include "sim/base/bitset.h"
#include "sim/sample/sample.h"

enum { SPREAD_TILES = 8 };

typedef struct {
    const written_bytes *store;
    uint64_t place; // a hash of its address and shape
    uint64_t kind;
    bool is_chosen;
} tile;

typedef struct {
    const plan_tensor *tensor;
    uint64_t address;
    tile *tiles; // in the order in which they were first written
    guint tile_count;
} tiled_output;

static void add_parts(GArray *parts, const tiled_output *output, const tile *one)
{
    isa_box box = one->store->box;
    box.offset_bytes -= output->address;
    sample_add_parts(parts, output->tensor, &box);
}

static void list_tiles(tiled_output *output, const GArray *stores)
{
    g_autoptr(GHashTable) by_place = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < stores->len; i++) {
        const written_bytes *store = &g_array_index(stores, written_bytes, i);
        uint64_t place = kind_with_shape(kind_with(0, store->box.offset_bytes), &store->box);
        tile *known = g_hash_table_lookup(by_place, &place);
        if (!known) {
            known = &output->tiles[output->tile_count++];
            *known = (tile){.place = place};
            g_hash_table_insert(by_place, &known->place, known);
        }
        known->store = store;
        known->kind += store->kind;
    }
}

// A bit for each edge of the output that the part touches.
static unsigned edges_of(const plan_tensor *tensor, const plan_part *part)
{
    enum { TOP = 1, LEFT = 2, BOTTOM = 4, RIGHT = 8 };
    uint64_t columns = sample_columns(tensor);
    unsigned edges = part->first_row == 0 ? TOP : 0;
    edges |= part->first_column == 0 ? LEFT : 0;
    edges |= part->first_row + part->rows == tensor->element_count / columns ? BOTTOM : 0;
    edges |= part->first_column + part->columns == columns ? RIGHT : 0;
    return edges;
}

// Tiles at an edge become kinds of their own, since a kernel may find their addresses in another way. False unless the
// tiles cover the output.
static bool survey_tiles(tiled_output *output)
{
    const plan_tensor *tensor = output->tensor;
    uint64_t columns = sample_columns(tensor);
    bitset written;
    bitset_init(&written, tensor->element_count);
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(plan_part));
    for (guint i = 0; i < output->tile_count; i++) {
        g_array_set_size(parts, 0);
        add_parts(parts, output, &output->tiles[i]);
        unsigned edges = 0;
        for (guint j = 0; j < parts->len; j++) {
            const plan_part *part = &g_array_index(parts, plan_part, j);
            edges |= edges_of(tensor, part);
            for (uint64_t row = part->first_row; row < part->first_row + part->rows; row++) {
                uint64_t first = row * columns + part->first_column;
                bitset_add_range(&written, first, first + part->columns);
            }
        }
        output->tiles[i].kind = kind_with(output->tiles[i].kind, edges);
    }
    bool is_covered = bitset_next_absent(&written, 0, tensor->element_count) == tensor->element_count;
    bitset_finish(&written);
    return is_covered;
}

// Takes the last of each. Faults in dealing out the work show at the end of a core's share.
static void choose_one_for_each_core_and_kind(tiled_output *output, int core_count)
{
    g_autofree bool *has_tile = g_new0(bool, core_count);
    g_autoptr(GHashTable) kinds = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = output->tile_count; i-- > 0;) {
        tile *next = &output->tiles[i];
        bool is_new_kind = g_hash_table_add(kinds, &next->kind);
        next->is_chosen = is_new_kind || !has_tile[next->store->core];
        has_tile[next->store->core] = true;
    }
}

// By the golden ratio, so that they fall in step with no loop of the kernel.
static void choose_spread_tiles(tiled_output *output)
{
    for (uint32_t i = 0; i < SPREAD_TILES && output->tile_count > 0; i++) {
        uint32_t fraction = i * UINT32_C(0x9E3779B9);
        output->tiles[(uint64_t)fraction * output->tile_count >> 32].is_chosen = true;
    }
}

GArray *sample_choose_tiles(dataflow *flow, const aicsim_result *result, const plan_tensor *output, int tensor)
{
    const GArray *stores = dataflow_stores(flow, tensor);
    g_autofree tile *tiles = g_new(tile, stores->len + 1);
    tiled_output tiled = {.tensor = output, .address = result->regions.items[tensor].address, .tiles = tiles};
    list_tiles(&tiled, stores);
    if (!survey_tiles(&tiled)) {
        return NULL;
    }
    choose_one_for_each_core_and_kind(&tiled, result->topology.core_count);
    choose_spread_tiles(&tiled);
    GArray *parts = g_array_new(false, false, sizeof(plan_part));
    for (guint i = 0; i < tiled.tile_count; i++) {
        if (tiles[i].is_chosen) {
            dataflow_ask(flow, tensor, tiles[i].store);
            add_parts(parts, &tiled, &tiles[i]);
        }
    }
    return parts;
}
