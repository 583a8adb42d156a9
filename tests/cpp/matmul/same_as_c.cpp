// The bundled matmul kernel, through MatmulImpl. Its host step gives the types as data, so it tries each object in
// turn.
#include "operands.h"

namespace aicsim::lib
{
#include "matmul/launch.h"
}

namespace lib = aicsim::lib;
using namespace Impl::Detail;

struct Arguments {
    GM_ADDR a;
    GM_ADDR b;
    GM_ADDR bias;
    GM_ADDR scales;
    GM_ADDR c;
    lib::Launch launch;
};

template <class In, CubeFormat a_format, CubeFormat b_format, class Out, class Bias, const auto &options,
          MATMUL_POLICY_TEMPLATE_OF(Policy)>
__aicore__ inline bool multiply_if_it_suits(const Arguments &given)
{
    using aicsim::mm::dtype_of, aicsim::mm::format_of;
    const lib::MatmulPlan &plan = given.launch.plan;
    const lib::MatmulConfig &config = plan.config;
    if (config.a.dtype != dtype_of<In>() || config.c.dtype != dtype_of<Out>() ||
        config.a.format != format_of(a_format) || config.b.format != format_of(b_format) ||
        config.triangle != Policy<options>::triangle ||
        (config.schedule == lib::MATMUL_MDL) != options.doMultiDataLoad) {
        return false;
    }
    TPipe pipe;
    TCubeTiling tiling = __builtin_bit_cast(TCubeTiling, plan.tiling);
    MatmulImpl<MatmulType<TPosition::GM, a_format, In, true>, MatmulType<TPosition::GM, b_format, In, true>, InGm<Out>,
               InGm<Bias>, options, MatmulCallBackFunc<>, Policy>
        mm;
    mm.Init(&tiling, &pipe);
    mm.SetQuantScalar(given.launch.scale_bits);
    lib::MatmulWalk walk = lib::matmul_walk(&plan, GetBlockIdx());
    for (lib::MatmulTile tile; lib::matmul_next_tile(&walk, &tile);) {
        lib::MatmulOffsets offsets = lib::matmul_tile_offsets(&plan.tiling, &config, &tile);
        mm.SetTensorA(tensor_at<In>(given.a + offsets.a_bytes), config.a.transposed);
        mm.SetTensorB(tensor_at<In>(given.b + offsets.b_bytes), config.b.transposed);
        if (given.bias) {
            mm.SetBias(tensor_at<Bias>(given.bias + offsets.bias_bytes));
        }
        if (given.scales) {
            mm.SetQuantVector(tensor_at<uint64_t>(given.scales + offsets.scale_bytes));
        }
        mm.SetTail(tile.m, tile.n, tile.k);
        mm.IterateAll(tensor_at<Out>(given.c + offsets.c_bytes));
    }
    mm.End();
    return true;
}

constexpr CubeFormat ND = CubeFormat::ND, NZ = CubeFormat::NZ;

template <const auto &options> __aicore__ inline bool multiply_triangle(const Arguments &given)
{
    return multiply_if_it_suits<float, ND, ND, float, float, options, TrianUpperMatmulPolicy>(given) ||
           multiply_if_it_suits<float, ND, ND, float, float, options, TrianLowerMatmulPolicy>(given) ||
           multiply_if_it_suits<half, ND, ND, float, float, options, TrianUpperMatmulPolicy>(given) ||
           multiply_if_it_suits<half, ND, ND, float, float, options, TrianLowerMatmulPolicy>(given) ||
           multiply_if_it_suits<half, NZ, NZ, float, float, options, TrianUpperMatmulPolicy>(given);
}

// The host step names the entry, and `matmul` is also a namespace of the vendor's.
namespace twin
{
__global__ __cube__ void matmul(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR scale, GM_ADDR signed_scale, GM_ADDR c,
                                GM_ADDR tiling)
{
    const Arguments given = {a, b, bias, scale, c, *(__gm__ lib::Launch *)tiling};
    bool was_served = multiply_triangle<CFG_NORM>(given) || multiply_triangle<CFG_MDL>(given) ||
                      multiply_if_it_suits<half, ND, ND, half, half, CFG_MDL, MatmulPolicy>(given) ||
                      multiply_if_it_suits<bfloat16_t, NZ, ND, float, float, CFG_MDL, MatmulPolicy>(given) ||
                      multiply_if_it_suits<float, ND, NZ, float, float, CFG_MDL, MatmulPolicy>(given) ||
                      multiply_if_it_suits<int8_t, ND, ND, half, int32_t, CFG_MDL, MatmulPolicy>(given) ||
                      multiply_if_it_suits<int8_t, ND, ND, int32_t, int32_t, CFG_MDL, MatmulPolicy>(given);
    ascendc_assert(was_served);
}
} // namespace twin
