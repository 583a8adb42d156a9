// The unions and enumerations that the calls take.
#ifndef AICSIM_UTILS_INTF_H
#define AICSIM_UTILS_INTF_H

#include "intrinsics/builtins.h"

// C has no default member values. There the token pass gives a plain declaration the value of `aicsim_default_TYPE`.
#ifdef __cplusplus
#define AICSIM_STARTS_AS(value) = (value)
#else
#define AICSIM_STARTS_AS(value)
#endif

enum {
    aicsim_default_asc_fill_value_config = 0,
    aicsim_default_asc_store_atomic_config = 0,
    aicsim_default_asc_set_l0c_copy_params_config = 0,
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

typedef union asc_set_l0c_copy_params_config {
    uint64_t config AICSIM_STARTS_AS(aicsim_default_asc_set_l0c_copy_params_config);
    struct {
        uint64_t nd_num : 16, src_nd_stride : 16, dst_nd_stride : 16;
    };
} asc_set_l0c_copy_params_config;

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

#define AICSIM_DEFAULT(type, name, word_name)                                                                          \
    static constexpr uint64_t word_name = aicsim_default_##type;                                                       \
    static constexpr type name = {aicsim_default_##type}
AICSIM_DEFAULT(asc_fill_value_config, ASC_FILL_VALUE_DEFAULT_CFG, ASC_FILL_VALUE_DEFAULT_VALUE);
AICSIM_DEFAULT(asc_store_atomic_config, ASC_STORE_ATOMIC_DEFAULT_CFG, ASC_STORE_ATOMIC_DEFAULT_VALUE);
AICSIM_DEFAULT(asc_set_l0c_copy_params_config, ASC_DEFAULT_SET_L0C_COPY_PARAMS_CFG,
               ASC_DEFAULT_SET_L0C_COPY_PARAMS_CONFIG_VALUE);
AICSIM_DEFAULT(asc_l13d_fmatrix_config, ASC_DEFAULT_L13D_FMATRIX_CONFIG, ASC_DEFAULT_L13D_FMATRIX_CONFIG_VALUE);
AICSIM_DEFAULT(asc_load3d_v2_config, ASC_DEFAULT_LOAD3D_V2_CONFIG, ASC_DEFAULT_LOAD3D_V2_CONFIG_VALUE);

#ifdef __cplusplus
// No call of arch 2201 takes these, but a file that also builds for arch 3510 may name them.
enum class asc_load_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_KEEP = 4,
    NOTALLOC_CLEAN,
    NOTALLOC_DROP,
};
enum class asc_store_l2_cache_mode : uint8_t {
    NORMAL_FIRST_VICTIM,
    NORMAL_LAST_VICTIM,
    NORMAL_PERSISTENT,
    NOTALLOC_CLEAN = 4,
};
#endif

#endif
