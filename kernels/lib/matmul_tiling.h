// What a host step and a kernel agree on about a product C[M,N] = A[M,K] x B[K,N] + bias[N]: the vendor's TCubeTiling,
// the choices that its Matmul takes as template arguments, and the offsets and buffer sizes that follow from the two.
#ifndef AICSIM_LIB_MATMUL_TILING_H
#define AICSIM_LIB_MATMUL_TILING_H

#include "lib/integers.h"

// The vendor's 50 fields in the vendor's order, so its tiling bytes can be used as they are. Sizes count elements.
typedef struct {
    int32_t usedCoreNum;
    int32_t M, N, Ka, Kb;
    int32_t singleCoreM, singleCoreN, singleCoreK;
    int32_t baseM, baseN, baseK;
    int32_t depthA1, depthB1;
    int32_t stepM, stepN;
    int32_t isBias;
    int32_t transLength; // unused
    int32_t iterateOrder;
    int32_t shareMode, shareL1Size, shareL0CSize, shareUbSize; // reserved
    int32_t batchM, batchN, singleBatchM, singleBatchN;        // reserved
    int32_t stepKa, stepKb;
    int32_t depthAL1CacheUB, depthBL1CacheUB; // unused
    int32_t dbL0A, dbL0B, dbL0C;
    // The rest are for batches, and for MX products, which arch 2201 lacks.
    int32_t ALayoutInfoB, ALayoutInfoS, ALayoutInfoN, ALayoutInfoG, ALayoutInfoD;
    int32_t BLayoutInfoB, BLayoutInfoS, BLayoutInfoN, BLayoutInfoG, BLayoutInfoD;
    int32_t CLayoutInfoB, CLayoutInfoS1, CLayoutInfoN, CLayoutInfoG, CLayoutInfoS2;
    int32_t BatchNum, mxTypePara;
} TCubeTiling;

enum { MATMUL_FP16, MATMUL_BF16, MATMUL_FP32, MATMUL_INT8, MATMUL_INT32, MATMUL_INT4 };
enum {
    MATMUL_ND,
    MATMUL_NZ,
    MATMUL_ND_ALIGN,
    MATMUL_VECTOR, // an A of one row, which the cube then reads in its GEMV mode
};
enum {
    MATMUL_IN_GM,
    MATMUL_IN_WORKSPACE, // GM that only Matmul objects write and read, so that NZ needs no aligned shape
    MATMUL_IN_L1,        // one tile in NZ: its rows, at most those of the matrix, rounded up to 16
    MATMUL_IN_L0C,       // a C that stays in the caller's own part of L0C
};
enum { MATMUL_NORM, MATMUL_MDL };
enum { MATMUL_FULL, MATMUL_UPPER, MATMUL_LOWER };
enum { MATMUL_NO_SCALE, MATMUL_PER_TENSOR, MATMUL_PER_CHANNEL };
enum { MATMUL_NEITHER, MATMUL_A, MATMUL_B };

typedef struct {
    int32_t dtype, format, transposed, position;
} MatmulType;

// All zeros is a plain fp16 product. Like TCubeTiling it is all int32_t, so that it can travel in tiling data.
typedef struct {
    MatmulType a, b, c;
    int32_t bias_dtype;
    int32_t schedule; // MATMUL_NORM or MATMUL_MDL
    int32_t unit_flag;
    int32_t triangle;
    int32_t hf32, relu, scale;
    int32_t channel_split;    // an fp32 C in NZ has strips of 8 columns, not 16
    int32_t intrinsics_check; // allows ND rows above 65535 elements, which are then copied one at a time
    int32_t hf32_rounding;    // as asc_enable_hf32_trans takes it
    int32_t sparse;           // B is transposed int8, and holds two of every four elements along K
    int32_t partial_output;   // each K step is a block of its own
    int32_t staggers_k;       // MDL: each core starts at another panel of K
    int32_t preloaded;        // MDL: the operand whose next panel is loaded ahead
    int32_t kept;             // the operand that stays in L1: NORM keeps the tile's, and MDL `step` rows of blocks
} MatmulConfig;

enum {
    MATMUL_FRACTAL_ROWS = 16,
    MATMUL_BLOCK_BYTES = 32,
    MATMUL_FRACTAL_BYTES = 512,
    MATMUL_ACCUMULATOR_BYTES = 4,
    MATMUL_SCALE_BYTES = 8,
    MATMUL_MAX_PITCH = 65535,
    MATMUL_SPARSE_K_UNIT = 64,
    MATMUL_BYTES_PER_INDEX_BYTE = 4, // of a sparse B
};

// In a scale word, this bit makes an 8-bit result signed.
#define MATMUL_SCALE_SIGNED (UINT64_C(1) << 46)

// True for the inputs that are summed in int32.
LIB_SHARED bool matmul_is_integer(int32_t dtype)
{
    return dtype == MATMUL_INT8 || dtype == MATMUL_INT4;
}

// int4 is moved in pairs, so it counts as a byte.
LIB_SHARED int32_t matmul_dtype_bytes(int32_t dtype)
{
    if (matmul_is_integer(dtype)) {
        return 1;
    }
    return dtype == MATMUL_FP16 || dtype == MATMUL_BF16 ? 2 : 4;
}

// C0: the columns in one strip of an NZ input.
LIB_SHARED int32_t matmul_c0(int32_t dtype)
{
    return dtype == MATMUL_INT4 ? 2 * MATMUL_BLOCK_BYTES : MATMUL_BLOCK_BYTES / matmul_dtype_bytes(dtype);
}

LIB_SHARED int32_t matmul_output_c0(const MatmulConfig *config)
{
    if (config->c.dtype == MATMUL_INT8) {
        return 32;
    }
    return config->channel_split ? 8 : 16;
}

LIB_SHARED bool matmul_skips_block(int32_t triangle, int32_t block_row, int32_t block_column)
{
    if (triangle == MATMUL_UPPER) {
        return block_row > block_column;
    }
    return triangle == MATMUL_LOWER && block_row < block_column;
}

// --- Where elements are ---

// A matrix as it is stored.
typedef struct {
    int32_t element_bytes;
    int32_t strip;  // NZ: the columns of a strip. ND: 0
    int32_t pitch;  // NZ: the rows of a strip. ND: the elements from one row to the next
    bool is_halved; // int4, or sparse: two columns take one element, and `strip` and `pitch` count elements
} MatmulLayout;

LIB_SHARED int64_t matmul_stored_columns(MatmulLayout layout, int64_t columns)
{
    return layout.is_halved ? (columns + 1) / 2 : columns;
}

LIB_SHARED int64_t matmul_offset_bytes(MatmulLayout layout, int64_t row, int64_t column)
{
    column = matmul_stored_columns(layout, column);
    if (layout.strip == 0) {
        return (row * layout.pitch + column) * layout.element_bytes;
    }
    int64_t within_strip = column % layout.strip;
    return ((column - within_strip) * layout.pitch + row * layout.strip + within_strip) * layout.element_bytes;
}

LIB_SHARED MatmulLayout matmul_layout(const MatmulType *type, int32_t strip, int32_t rows, int32_t columns,
                                      int32_t tile_rows)
{
    MatmulLayout layout = {matmul_dtype_bytes(type->dtype), strip, rows, false};
    if (type->position == MATMUL_IN_L1) {
        layout.pitch = (int32_t)round_up(min_of(tile_rows, rows), MATMUL_FRACTAL_ROWS);
    } else if (type->format != MATMUL_NZ) {
        layout.strip = 0;
        layout.pitch = (int32_t)round_up(columns, type->format == MATMUL_ND_ALIGN ? matmul_c0(type->dtype) : 1);
    }
    return layout;
}

LIB_SHARED MatmulLayout matmul_input_layout(const MatmulType *type, bool is_sparse, int32_t rows, int32_t columns,
                                            int32_t tile_rows)
{
    bool is_halved = is_sparse || type->dtype == MATMUL_INT4;
    int32_t strip = MATMUL_BLOCK_BYTES / matmul_dtype_bytes(type->dtype);
    MatmulLayout layout = matmul_layout(type, strip, rows, is_halved ? (columns + 1) / 2 : columns, tile_rows);
    layout.is_halved = is_halved;
    return layout;
}

LIB_SHARED MatmulLayout matmul_layout_a(const TCubeTiling *tiling, const MatmulConfig *config)
{
    return config->a.transposed ? matmul_input_layout(&config->a, false, tiling->Ka, tiling->M, tiling->singleCoreK)
                                : matmul_input_layout(&config->a, false, tiling->M, tiling->Ka, tiling->singleCoreM);
}

LIB_SHARED MatmulLayout matmul_layout_b(const TCubeTiling *tiling, const MatmulConfig *config)
{
    return config->b.transposed
               ? matmul_input_layout(&config->b, config->sparse, tiling->N, tiling->Kb, tiling->singleCoreN)
               : matmul_input_layout(&config->b, false, tiling->Kb, tiling->N, tiling->singleCoreK);
}

LIB_SHARED MatmulLayout matmul_layout_c(const TCubeTiling *tiling, const MatmulConfig *config)
{
    return matmul_layout(&config->c, matmul_output_c0(config), tiling->M, tiling->N, tiling->singleCoreM);
}

// A part of the product: where it starts, and its size once clipped to the matrices.
typedef struct {
    int32_t m0, n0, k0;
    int32_t m, n, k;
} MatmulTile;

typedef struct {
    int64_t a_bytes, b_bytes, c_bytes, bias_bytes, scale_bytes;
} MatmulOffsets;

LIB_SHARED MatmulOffsets matmul_tile_offsets(const TCubeTiling *tiling, const MatmulConfig *config,
                                             const MatmulTile *tile)
{
    MatmulLayout a = matmul_layout_a(tiling, config), b = matmul_layout_b(tiling, config);
    int64_t m0 = tile->m0, n0 = tile->n0, k0 = tile->k0;
    MatmulOffsets offsets = {
        config->a.transposed ? matmul_offset_bytes(a, k0, m0) : matmul_offset_bytes(a, m0, k0),
        config->b.transposed ? matmul_offset_bytes(b, n0, k0) : matmul_offset_bytes(b, k0, n0),
        matmul_offset_bytes(matmul_layout_c(tiling, config), m0, n0),
        n0 * matmul_dtype_bytes(config->bias_dtype),
        n0 * MATMUL_SCALE_BYTES,
    };
    return offsets;
}

// The usual mapping of a launch's block index to one tile: down the rows first, then across, then along K. False if
// that block has no work.
LIB_SHARED bool matmul_core_tile(const TCubeTiling *tiling, int32_t block, MatmulTile *tile)
{
    int32_t k = (int32_t)min_of(tiling->Ka, tiling->Kb);
    int32_t tile_rows = (int32_t)ceil_div(tiling->M, tiling->singleCoreM);
    int32_t cores_per_slice = (int32_t)max_of(1, tiling->usedCoreNum / ceil_div(k, tiling->singleCoreK));
    tile->m0 = block % cores_per_slice % tile_rows * tiling->singleCoreM;
    tile->n0 = block % cores_per_slice / tile_rows * tiling->singleCoreN;
    tile->k0 = block / cores_per_slice * tiling->singleCoreK;
    tile->m = (int32_t)min_of(tiling->singleCoreM, tiling->M - tile->m0);
    tile->n = (int32_t)min_of(tiling->singleCoreN, tiling->N - tile->n0);
    tile->k = (int32_t)min_of(tiling->singleCoreK, k - tile->k0);
    return block < tiling->usedCoreNum && tile->n > 0 && tile->k > 0;
}

// --- What it takes on the chip ---

// How one operand uses L1. "Outer" is its axis that is not K.
typedef struct {
    int64_t block_bytes;
    int32_t panel_outer, panel_k; // the base blocks that one transfer moves
    int32_t slots;                // buffers for those panels
    int32_t resident_blocks;      // base blocks that stay from one block of C to the next
    int32_t group_blocks;         // the outer blocks that are resident together
} MatmulL1Use;

// The side of the squares that a load from L1 moves. Integers can only be transposed C0 x C0 at a time.
LIB_SHARED int32_t matmul_outer_unit(int32_t dtype, bool k_in_rows)
{
    return matmul_is_integer(dtype) && k_in_rows ? matmul_c0(dtype) : MATMUL_FRACTAL_ROWS;
}

LIB_SHARED int64_t matmul_block_bytes(int32_t dtype, bool k_in_rows, int32_t base, int32_t base_k)
{
    return round_up(base, matmul_outer_unit(dtype, k_in_rows)) * ceil_div(base_k, matmul_c0(dtype)) *
           MATMUL_BLOCK_BYTES;
}

// A base block in L0A or L0B.
LIB_SHARED int64_t matmul_l0_bytes(const TCubeTiling *tiling, const MatmulConfig *config, bool of_b)
{
    if (!of_b) {
        return matmul_block_bytes(config->a.dtype, config->a.transposed, tiling->baseM, tiling->baseK);
    }
    int64_t dense_bytes = matmul_block_bytes(config->b.dtype, !config->b.transposed, tiling->baseN, tiling->baseK);
    return config->sparse ? dense_bytes / 2 : dense_bytes;
}

// The same in L1, where a sparse block has its index with it.
LIB_SHARED int64_t matmul_l1_block_bytes(const TCubeTiling *tiling, const MatmulConfig *config, bool of_b)
{
    int64_t size_bytes = matmul_l0_bytes(tiling, config, of_b);
    return of_b && config->sparse ? size_bytes + size_bytes / MATMUL_BYTES_PER_INDEX_BYTE : size_bytes;
}

LIB_SHARED MatmulL1Use matmul_l1_use(const TCubeTiling *tiling, const MatmulConfig *config, bool of_b)
{
    const MatmulType *type = of_b ? &config->b : &config->a;
    int32_t depth = of_b ? tiling->depthB1 : tiling->depthA1;
    int32_t step = of_b ? tiling->stepN : tiling->stepM;
    bool is_grouped = of_b == (tiling->iterateOrder == 0);
    MatmulL1Use use = {matmul_l1_block_bytes(tiling, config, of_b), 1, 1, 0, 0, is_grouped ? step : 1};
    int64_t k_steps = ceil_div(tiling->singleCoreK, tiling->baseK);
    if (type->position == MATMUL_IN_L1) {
        return use;
    }
    if (config->kept == (of_b ? MATMUL_B : MATMUL_A)) {
        if (config->schedule == MATMUL_MDL) {
            use.panel_k = (int32_t)k_steps;
        } else {
            use.group_blocks = (int32_t)(of_b ? ceil_div(tiling->singleCoreN, tiling->baseN)
                                              : ceil_div(tiling->singleCoreM, tiling->baseM));
        }
        use.resident_blocks = (int32_t)(use.group_blocks * k_steps);
    } else if (config->schedule == MATMUL_MDL) {
        use.panel_outer = step;
        use.panel_k = of_b ? tiling->stepKb : tiling->stepKa;
        use.slots = (int32_t)min_of(2, depth / ((int64_t)step * use.panel_k));
    } else if (depth >= k_steps * step && !(depth == 2 && k_steps == 1)) {
        use.resident_blocks = depth;
    } else {
        use.slots = (int32_t)min_of(2, depth);
        use.resident_blocks = depth - use.slots;
    }
    return use;
}

typedef struct {
    int32_t slots;
    int64_t slot_bytes;
} MatmulBuffering;

typedef struct {
    MatmulBuffering panels[2]; // of A, then of B
    int64_t resident_bytes[2];
    int64_t bias_bytes, scale_bytes;
    MatmulBuffering l0a, l0b, l0c;
    bool unit_flag;
} MatmulNeeds;

// L0A and L0B share one switch, which the vendor's code also reads as on when both fields are left at 0.
LIB_SHARED int32_t matmul_l0_slots(const TCubeTiling *tiling)
{
    return ((tiling->dbL0A - 1) & (tiling->dbL0B - 1)) != 0 ? 2 : 1;
}

// The bias is read from L1 in units of 64 bytes.
LIB_SHARED int64_t matmul_bias_bytes(const TCubeTiling *tiling, const MatmulConfig *config)
{
    return tiling->isBias ? round_up((int64_t)tiling->baseN * matmul_dtype_bytes(config->bias_dtype), 64) : 0;
}

LIB_SHARED int64_t matmul_scale_bytes(const TCubeTiling *tiling, const MatmulConfig *config)
{
    return config->scale == MATMUL_PER_CHANNEL ? (int64_t)tiling->baseN * MATMUL_SCALE_BYTES : 0;
}

LIB_SHARED MatmulNeeds matmul_needs(const TCubeTiling *tiling, const MatmulConfig *config)
{
    MatmulNeeds needs;
    for (int side = 0; side < 2; side++) {
        MatmulL1Use use = matmul_l1_use(tiling, config, side == 1);
        needs.panels[side].slots = use.slots;
        needs.panels[side].slot_bytes = use.slots > 0 ? use.block_bytes * use.panel_outer * use.panel_k : 0;
        needs.resident_bytes[side] = use.block_bytes * use.resident_blocks;
        MatmulBuffering *l0 = side == 1 ? &needs.l0b : &needs.l0a;
        l0->slots = matmul_l0_slots(tiling);
        l0->slot_bytes = matmul_l0_bytes(tiling, config, side == 1);
    }
    needs.bias_bytes = matmul_bias_bytes(tiling, config);
    needs.scale_bytes = matmul_scale_bytes(tiling, config);
    needs.l0c.slots = tiling->dbL0C == 2 ? 2 : 1;
    needs.l0c.slot_bytes = (int64_t)tiling->baseM * tiling->baseN * MATMUL_ACCUMULATOR_BYTES;
    if (config->c.position == MATMUL_IN_L0C) {
        needs.l0c.slot_bytes = 0;
    }
    needs.unit_flag = config->unit_flag != 0;
    return needs;
}

LIB_SHARED void matmul_share_buffering(MatmulBuffering *shared, const MatmulBuffering *other)
{
    if (shared->slots == 0 || (other->slots != 0 && other->slots < shared->slots)) {
        shared->slots = other->slots;
    }
    shared->slot_bytes = max_of(shared->slot_bytes, other->slot_bytes);
}

// For two products that take turns in the same buffers: the larger of each size, and the smaller of each count.
LIB_SHARED void matmul_share_needs(MatmulNeeds *shared, const MatmulNeeds *other)
{
    for (int side = 0; side < 2; side++) {
        matmul_share_buffering(&shared->panels[side], &other->panels[side]);
        shared->resident_bytes[side] = max_of(shared->resident_bytes[side], other->resident_bytes[side]);
    }
    shared->bias_bytes = max_of(shared->bias_bytes, other->bias_bytes);
    shared->scale_bytes = max_of(shared->scale_bytes, other->scale_bytes);
    matmul_share_buffering(&shared->l0a, &other->l0a);
    matmul_share_buffering(&shared->l0b, &other->l0b);
    matmul_share_buffering(&shared->l0c, &other->l0c);
    shared->unit_flag = shared->unit_flag && other->unit_flag;
}

LIB_SHARED int64_t matmul_l1_bytes(const MatmulNeeds *needs)
{
    int64_t total_bytes = needs->bias_bytes + needs->scale_bytes;
    for (int side = 0; side < 2; side++) {
        total_bytes += needs->panels[side].slots * needs->panels[side].slot_bytes + needs->resident_bytes[side];
    }
    return total_bytes;
}

#endif
