// The Ascend C C API of arch 2201 as the simulator runs it, for kernels in C or C++.
#ifndef AICSIM_ASC_SIMD_H
#define AICSIM_ASC_SIMD_H

#include "c_api/utils_intf.h"
#include "intrinsics/builtins.h"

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
    ASC_C_API_REDUCE_DEFAULT_REPEAT_STRIDE = 1,
    ASC_VDEQ_SIZE = 16,
};

#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_NOT_AIC ASCEND_IS_NOT_AIC
#define ASC_IS_NOT_AIV ASCEND_IS_NOT_AIV

typedef Order_t order_t;

#include "c_api/dispatch.h"

// The build makes these from the instruction table.
#ifdef __cplusplus
#include "aicsim_templates.h"
#else
#include "aicsim_calls.h"
#endif

#include "c_api/print.h"

#endif
