// The Ascend C C API of arch 2201 as the simulator runs it, for kernels in C or C++.
#ifndef AICSIM_ASC_SIMD_H
#define AICSIM_ASC_SIMD_H

#include "aicsim/builtins.h"

#define ASC_UB_SIZE ((uint64_t)192 * 1024 - 256)
#define ASC_L1_SIZE ((uint64_t)512 * 1024 - 256)
#define ASC_L0A_SIZE ((uint64_t)64 * 1024)
#define ASC_L0B_SIZE ((uint64_t)64 * 1024)
#define ASC_L0C_SIZE ((uint64_t)128 * 1024)
#define ASC_BT_SIZE ((uint64_t)1024)

enum {
    ASC_C_API_DATABLOCK_NUM = 8,
    ASC_C_API_ONE_DATABLOCK_SIZE = 32,
    ASC_C_API_MRGSORT_ELEMENT_LEN = 4,
    ASC_VDEQ_SIZE = 16,
};

#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_NOT_AIC ASCEND_IS_NOT_AIC
#define ASC_IS_NOT_AIV ASCEND_IS_NOT_AIV

typedef Order_t order_t;

// C has no default member values. There the token pass gives a plain declaration the value of `aicsim_default_TYPE`.
#ifdef __cplusplus
#define AICSIM_STARTS_AS(value) = (value)
#else
#define AICSIM_STARTS_AS(value)
#endif

enum {
    aicsim_default_asc_fill_value_config = 0,
    aicsim_default_asc_store_atomic_config = 0,
    aicsim_default_asc_l13d_fmatrix_config = 0,
    aicsim_default_asc_load3d_v2_config = 1 << 16, // one repeat
};

typedef union asc_fill_value_config {
    uint64_t config AICSIM_STARTS_AS(aicsim_default_asc_fill_value_config);
    struct {
        uint64_t repeat : 15, reserved1 : 1, blk_num : 15, reserved2 : 1, dst_gap : 15, reserved3 : 17;
    };
} asc_fill_value_config;

typedef union asc_store_atomic_config {
    uint64_t config AICSIM_STARTS_AS(aicsim_default_asc_store_atomic_config);
    struct {
        uint64_t atomic_type : 3, atomic_op : 2, reserved1 : 59;
    };
} asc_store_atomic_config;

typedef union asc_l13d_fmatrix_config {
    uint64_t config AICSIM_STARTS_AS(aicsim_default_asc_l13d_fmatrix_config);
    struct {
        uint16_t l1_height, l1_width;
        uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size;
    };
} asc_l13d_fmatrix_config;

typedef union asc_load3d_v2_config {
    uint64_t config AICSIM_STARTS_AS(aicsim_default_asc_load3d_v2_config);
    struct {
        uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1, reserved2 : 39;
    };
} asc_load3d_v2_config;

#ifdef __cplusplus
constexpr asc_fill_value_config ASC_FILL_VALUE_DEFAULT_CFG{};
constexpr asc_store_atomic_config ASC_STORE_ATOMIC_DEFAULT_CFG{};
constexpr asc_l13d_fmatrix_config ASC_DEFAULT_L13D_FMATRIX_CONFIG{};
constexpr asc_load3d_v2_config ASC_DEFAULT_LOAD3D_V2_CONFIG{};
#endif

#include "aicsim/dispatch.h"

// The build makes these from the instruction table.
#ifdef __cplusplus
#include "aicsim_templates.h"
#else
#include "aicsim_calls.h"
#endif

#include "aicsim/debug.h"

#endif
