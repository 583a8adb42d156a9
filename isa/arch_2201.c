// Arch 2201: Ascend 910B and 910_93, which the vendor's pages call Atlas A2 and A3.
#include "isa/architecture.h"
#include "isa/cube/cube.h"
#include "isa/system/system.h"
#include "isa/vector/rows.h"

static const isa_family *const families[] = {
    &isa_sync_family,
    &isa_variable_family,
    &isa_atomic_mode_family,
    &isa_cache_family,
    &isa_bit_family,
    &isa_uncached_family,
    &isa_unpublished_family,

    &vector_copy_family,
    &vector_masked_copy_family,
    &vector_mask_family,
    &vector_arithmetic_family,
    &vector_conversion_family,
    &vector_dequantise_family,
    &vector_reduction_family,
    &vector_compare_family,
    &vector_select_family,
    &vector_broadcast_family,
    &vector_gather_family,
    &vector_compaction_family,
    &vector_sort_family,
    &vector_merge_family,
    &vector_transpose_family,

    &cube_burst_family,
    &cube_load2d_family,
    &cube_fill_family,
    &cube_nd2nz_family,
    &cube_transposing_family,
    &cube_load3d_family,
    &cube_sparse_load_family,
    &cube_mmad_family,
    &cube_fixpipe_family,
    &cube_setter_family,
    NULL,
};

enum {
    S = 1 << ISA_PIPE_S,
    V = 1 << ISA_PIPE_V,
    M = 1 << ISA_PIPE_M,
    MTE1 = 1 << ISA_PIPE_MTE1,
    MTE2 = 1 << ISA_PIPE_MTE2,
    MTE3 = 1 << ISA_PIPE_MTE3,
    FIX = 1 << ISA_PIPE_FIX,
};

const isa_architecture isa_arch_2201 = {
    .number = 2201,
    .core_version = 220,
    .vector_cores_per_cube_core = 2,
    .pipes =
        {
            [ISA_PIPE_S] = {ISA_ANY_CORE, .flag_targets = V | M | MTE1 | MTE2 | MTE3 | FIX},
            [ISA_PIPE_V] = {ISA_AIV, .flag_targets = S | MTE2 | MTE3},
            [ISA_PIPE_M] = {ISA_AIC, .flag_targets = S | MTE1 | MTE2 | FIX},
            [ISA_PIPE_MTE1] = {ISA_AIC, .flag_targets = S | M | MTE2 | MTE3 | FIX},
            [ISA_PIPE_MTE2] = {ISA_ANY_CORE, .flag_targets = S | V | M | MTE1 | MTE3 | FIX},
            [ISA_PIPE_MTE3] = {ISA_ANY_CORE, .flag_targets = S | V | MTE1 | MTE2 | FIX},
            [ISA_PIPE_FIX] = {ISA_AIC, .flag_targets = S | M | MTE1 | MTE2 | MTE3},
        },
    .scalar_flag_cores = ISA_AIV,
    .memories =
        {
            [ISA_GM] = {ISA_ANY_CORE, .scalar_cores = ISA_ANY_CORE, .alignment_bytes = 1},
            [ISA_UB] = {ISA_AIV, .scalar_cores = ISA_AIV, .alignment_bytes = 32},
            [ISA_L1] = {ISA_AIC, .alignment_bytes = 32},
            [ISA_L0A] = {ISA_AIC, .alignment_bytes = 512},
            [ISA_L0B] = {ISA_AIC, .alignment_bytes = 512},
            [ISA_L0C] = {ISA_AIC, .alignment_bytes = 1024},
            [ISA_BT] = {ISA_AIC, .alignment_bytes = 64, .is_addressed_by_offset = true},
            [ISA_FB] = {ISA_AIC, .alignment_bytes = 128, .is_addressed_by_offset = true},
        },
    .families = families,
};
