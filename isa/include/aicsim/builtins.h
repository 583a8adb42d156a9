// What the vendor's compiler knows without any header. Every kernel is compiled with this file included first.
#ifndef AICSIM_BUILTINS_H
#define AICSIM_BUILTINS_H

#include "aicsim/launch.h"
#include "aicsim_enums.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define __AICSIM__ 1
#define __NPU_ARCH__ 2201
#define __CCE_AICORE__ 220
#define __NPU_DEVICE__ 1

// The token pass reads these words and takes them out. For editors and linters they are empty.
#ifndef __AICSIM_TOKEN_PASS__
#define __global__
#define __vector__
#define __cube__
#define __mix__(cube_cores, vector_cores)
#define __ubuf__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __biasbuf__
#define __fbuf__
#endif
#define __gm__
#define __aicore__
#define __host__
#define __host_aicore__
#define __schedmode__(mode)
#define __forceinline__ inline __attribute__((always_inline))
#define __BLOCK_LOCAL__
#define __kfc_workspace__
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define GM_ADDR __gm__ uint8_t *

#ifdef __cplusplus
#define AICSIM_BEGIN_C extern "C" {
#define AICSIM_END_C }
#else
#define AICSIM_BEGIN_C
#define AICSIM_END_C
#define constexpr const
#endif

AICSIM_BEGIN_C
// Variables and not macros, because kernels often declare their own under these names.
extern int64_t block_idx, block_num;

__attribute__((const)) bool aicsim_on_cube_core(void);
__attribute__((const)) uint16_t aicsim_bfloat16_bits(float value);
__attribute__((const)) float aicsim_bfloat16_value(uint16_t bits);

// The token pass turns the declarations of on-chip arrays into these.
void *aicsim_array(const void *declaration, int memory, const char *name, uint64_t size_bytes);
void *aicsim_dynamic_array(const char *name);
__attribute__((error("the length of an on-chip array must be a constant"))) void aicsim_array_of_varying_length(void);
AICSIM_END_C

// The tensor API says with these which kind of core a call is for, so that a bare __global__ gets that kind.
#define aicsim_needs_vector_core() ((void)0)
#define aicsim_needs_cube_core() ((void)0)

#if defined(__DAV_CUBE__)
#define ASCEND_IS_AIC (true)
#elif defined(__DAV_VEC__)
#define ASCEND_IS_AIC (false)
#else
#define ASCEND_IS_AIC (aicsim_on_cube_core())
#endif
#define ASCEND_IS_AIV (!ASCEND_IS_AIC)
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC

#ifdef __cplusplus
namespace AscendC
{
constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
}
#if defined(__DAV_CUBE__) || defined(__DAV_VEC__)
constexpr int32_t g_coreType = ASCEND_IS_AIC ? AscendC::AIC : AscendC::AIV;
#else
#define g_coreType (aicsim_on_cube_core() ? AscendC::AIC : AscendC::AIV)
#endif
#endif

typedef _Float16 half;

typedef struct bfloat16_t {
    uint16_t bits;
#ifdef __cplusplus
    bfloat16_t() = default;
    bfloat16_t(float value) : bits(aicsim_bfloat16_bits(value))
    {
    }
    operator float() const
    {
        return aicsim_bfloat16_value(bits);
    }
#endif
} bfloat16_t;

// Two 4-bit numbers, the first in the low half.
typedef struct int4b_t {
    uint8_t storage;
} int4b_t;

AICSIM_BEGIN_C
// Runs a row of the instruction table. Each further argument is a uint64_t.
uint64_t aicsim_call(uint32_t code, ...);
AICSIM_END_C

#include "aicsim_intrinsics.h"

#endif
