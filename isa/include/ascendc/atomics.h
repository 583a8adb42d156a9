// The atomic modes of copies to GM.
#pragma once

#include "ascendc/base.h"

namespace AscendC
{

template <class T> AICSIM_CALL void SetAtomicType()
{
    using aicsim::is_same;
    if constexpr (is_same<T, float>) {
        set_atomic_f32();
    } else if constexpr (is_same<T, half>) {
        set_atomic_f16();
    } else if constexpr (is_same<T, bfloat16_t>) {
        set_atomic_bf16();
    } else if constexpr (is_same<T, int32_t>) {
        set_atomic_s32();
    } else if constexpr (is_same<T, int16_t>) {
        set_atomic_s16();
    } else {
        static_assert(is_same<T, int8_t>, "an atomic copy takes int8_t, int16_t, int32_t, half, bfloat16_t or float");
        set_atomic_s8();
    }
}

template <class T> AICSIM_CALL void SetAtomicAdd()
{
    SetAtomicType<T>();
    set_atomic_add();
}

template <class T> AICSIM_CALL void SetAtomicMax()
{
    SetAtomicType<T>();
    set_atomic_max();
}

template <class T> AICSIM_CALL void SetAtomicMin()
{
    SetAtomicType<T>();
    set_atomic_min();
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
