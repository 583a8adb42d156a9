// What the vendor's compiler knows without any header. Every kernel is compiled with this file included first.
#ifndef AICSIM_BUILTINS_H
#define AICSIM_BUILTINS_H

#include "aicsim_enums.h"
#include "intrinsics/launch.h"
#include "intrinsics/scalar_math.h"
#include "intrinsics/scoped.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define __AICSIM__ 1
#define __CCE__ 1
#define __NPU_ARCH__ __AICSIM_ARCH__

// The older name of the vendor's CPU harness.
#if defined ASCENDC_CPU_DEBUG && !defined __CCE_KT_TEST__
#define __CCE_KT_TEST__ 1
#endif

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
#define __gm__
#define __kfc_workspace__
#define __aicore__
#define __host__
#else
// Sources ask whether these are macros.
#define __aicore__ __aicore__
#define __host__ __host__
#endif
#define __host_aicore__
#define __schedmode__(mode)
#define __forceinline__ inline __attribute__((always_inline))
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __inout_pipe__(...)
#define __tf__
#define __in__
#define __out__
#define __cce_get_tile_ptr(tile) (tile)
#define GM_ADDR __gm__ uint8_t *

#ifdef __cplusplus
#define AICSIM_BEGIN_C extern "C" {
#define AICSIM_END_C }
#define __BLOCK_LOCAL__ thread_local
#else
#define AICSIM_BEGIN_C
#define AICSIM_END_C
#define __BLOCK_LOCAL__ _Thread_local
#define constexpr const
#endif

AICSIM_BEGIN_C
// Variables and not macros, because kernels often declare their own under these names.
extern int64_t block_idx, block_num;

// A call of the tensor API says with these which kind of core it is for, so that a bare __global__ gets that kind.
// They are read while compiling, and cost nothing.
void aicsim_needs_vector_core(void);
void aicsim_needs_cube_core(void);
void aicsim_state_kind(int cube_ratio, int vector_ratio, int mixed, int is_default);

__attribute__((const)) int64_t aicsim_zero_divisor(void);
AICSIM_END_C

#ifdef __NPU_DEVICE__
// Every integer division is made to take its divisor from here, because a card traps neither on 0 nor on overflow.
static int64_t aicsim_divisor(int64_t dividend, int64_t divisor, int64_t lowest) __asm__("aicsim_divisor");
__attribute__((used, always_inline)) static int64_t aicsim_divisor(int64_t dividend, int64_t divisor, int64_t lowest)
{
    if (divisor == 0) {
        return aicsim_zero_divisor();
    }
    return lowest < 0 && divisor == -1 && dividend == lowest ? 1 : divisor;
}
#endif

#ifdef __DAV_CUBE__
#define ASCEND_IS_AIC (true)
#else
#define ASCEND_IS_AIC (false)
#endif
#define ASCEND_IS_AIV (!ASCEND_IS_AIC)
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC

#ifdef __cplusplus
namespace AscendC
{
constexpr int32_t MIX = 0, AIC = 1, AIV = 2;
}
constexpr int32_t g_coreType = ASCEND_IS_AIC ? AscendC::AIC : AscendC::AIV;

// Makes a constant struct of its bytes, for a kernel that is built for one tiling.
template <class T> constexpr T convert_from_bytes(const uint8_t *bytes)
{
    struct {
        uint8_t bytes[sizeof(T)];
    } copy = {};
    for (size_t i = 0; i < sizeof(T); i++) {
        copy.bytes[i] = bytes[i];
    }
    return __builtin_bit_cast(T, copy);
}
#endif

static inline __attribute__((always_inline)) uint16_t aicsim_bfloat16_bits(float value)
{
    enum { QUIET_BIT = 0x40, JUST_UNDER_HALF = 0x7fff };
    uint32_t bits = 0;
    __builtin_memcpy(&bits, &value, sizeof bits);
    return __builtin_isnan(value) ? bits >> 16 | QUIET_BIT : (bits + JUST_UNDER_HALF + (bits >> 16 & 1)) >> 16;
}

static inline __attribute__((always_inline)) float aicsim_bfloat16_value(uint16_t bits)
{
    uint32_t wide = (uint32_t)bits << 16;
    float value = 0;
    __builtin_memcpy(&value, &wide, sizeof value);
    return value;
}

typedef _Float16 half, float16_t;
typedef float float32_t;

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

#ifdef __cplusplus
// Libraries name these in templates that only the Ascend 950 uses.
template <bool Exists = false> void set_intra_block(pipe_t, uint64_t)
{
    static_assert(Exists, "set_intra_block is not on arch 2201; use ffts_cross_core_sync");
}

template <bool Exists = false> void wait_intra_block(pipe_t, uint64_t)
{
    static_assert(Exists, "wait_intra_block is not on arch 2201; use wait_flag_dev");
}
#endif

#include "aicsim_intrinsics.h"

#endif
