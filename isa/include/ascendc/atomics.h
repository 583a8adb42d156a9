// The atomic modes of copies to GM.
#pragma once

#include "ascendc/base.h"

namespace AscendC
{

template <class T> AICSIM_CALL void SetAtomicAdd()
{
    if constexpr (aicsim::is_same<T, float>) {
        asc_set_atomic_add_float();
    } else if constexpr (aicsim::is_same<T, half>) {
        asc_set_atomic_add_float16();
    } else if constexpr (aicsim::is_same<T, bfloat16_t>) {
        asc_set_atomic_add_bfloat();
    } else if constexpr (aicsim::is_same<T, int32_t>) {
        asc_set_atomic_add_int();
    } else if constexpr (aicsim::is_same<T, int16_t>) {
        asc_set_atomic_add_int16();
    } else {
        static_assert(aicsim::is_same<T, int8_t>);
        asc_set_atomic_add_int8();
    }
}

template <class T> AICSIM_CALL void SetAtomicMax()
{
    if constexpr (aicsim::is_same<T, float>) {
        asc_set_atomic_max_float();
    } else if constexpr (aicsim::is_same<T, half>) {
        asc_set_atomic_max_float16();
    } else if constexpr (aicsim::is_same<T, bfloat16_t>) {
        asc_set_atomic_max_bfloat();
    } else if constexpr (aicsim::is_same<T, int32_t>) {
        asc_set_atomic_max_int();
    } else if constexpr (aicsim::is_same<T, int16_t>) {
        asc_set_atomic_max_int16();
    } else {
        static_assert(aicsim::is_same<T, int8_t>);
        asc_set_atomic_max_int8();
    }
}

template <class T> AICSIM_CALL void SetAtomicMin()
{
    if constexpr (aicsim::is_same<T, float>) {
        asc_set_atomic_min_float();
    } else if constexpr (aicsim::is_same<T, half>) {
        asc_set_atomic_min_float16();
    } else if constexpr (aicsim::is_same<T, bfloat16_t>) {
        asc_set_atomic_min_bfloat();
    } else if constexpr (aicsim::is_same<T, int32_t>) {
        asc_set_atomic_min_int();
    } else if constexpr (aicsim::is_same<T, int16_t>) {
        asc_set_atomic_min_int16();
    } else {
        static_assert(aicsim::is_same<T, int8_t>);
        asc_set_atomic_min_int8();
    }
}

AICSIM_CALL void DisableDmaAtomic()
{
    asc_set_atomic_none();
}

AICSIM_CALL void SetAtomicNone()
{
    DisableDmaAtomic();
}

enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

template <AtomicDtype type, AtomicOp op> AICSIM_CALL void SetStoreAtomicConfig()
{
    asc_set_store_atomic_config_v1((uint16_t)type, (uint16_t)op);
}

AICSIM_CALL void GetStoreAtomicConfig(uint16_t &atomicType, uint16_t &atomicOp)
{
    asc_store_atomic_config config;
    asc_get_store_atomic_config(config);
    atomicType = config.atomic_type;
    atomicOp = config.atomic_op;
}

} // namespace AscendC
