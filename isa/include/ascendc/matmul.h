// Matmul and REGIST_MATMUL_OBJ. They depend on ASCENDC_CUBE_ONLY, which a kernel may define after kernel_operator.h.
#pragma once

#include "kernel_operator.h"

#include "ascendc/matmul/registration.h"

#ifdef ASCENDC_CUBE_ONLY
#define AICSIM_MATMUL_CLASS MatmulImpl
#define REGIST_MATMUL_OBJ(tpipe, workspace, ...)                                                                       \
    if (!aicsim::mm::register_on_cube_core(tpipe, __VA_ARGS__))                                                        \
    return
#else
#define AICSIM_MATMUL_CLASS MatmulClient
// On the cube core it serves until the vector cores have left their function, and then leaves its own.
#define REGIST_MATMUL_OBJ(tpipe, workspace, ...)                                                                       \
    aicsim::mm::registration aicsim_registration(tpipe, (uint8_t *)(workspace), __VA_ARGS__);                          \
    if (aicsim_registration.has_served())                                                                              \
    return
#endif

#define REGIST_CUBE_OBJ REGIST_MATMUL_OBJ
#define REGIST_MATMUL_OBJ_STATIC REGIST_MATMUL_OBJ

namespace AscendC
{
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE = C_TYPE, const auto &MM_CFG = CFG_NORM,
          class MM_CB = MatmulCallBackFunc<>, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
using Matmul = AICSIM_MATMUL_CLASS<A_TYPE, B_TYPE, C_TYPE, BIAS_TYPE, MM_CFG, MM_CB, MATMUL_POLICY>;
}
