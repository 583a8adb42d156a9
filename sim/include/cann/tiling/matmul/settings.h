// Turns what the setters of the Matmul tiling classes were given into a request for the search.
#pragma once

#include "tiling/matmul/options.h"
#include "tiling/matmul/search.h"

#include <map>

namespace aicsim::planning
{

using matmul_tiling::CubeFormat, matmul_tiling::DataType, matmul_tiling::DequantType, matmul_tiling::MatrixMadType;
using matmul_tiling::MatrixTraverse, matmul_tiling::ScheduleType, matmul_tiling::TPosition;

struct Operand {
    TPosition position = TPosition::GM;
    CubeFormat format = CubeFormat::ND;
    DataType type = DataType::DT_FLOAT16;
    bool is_transposed = false;
};

struct Settings {
    Operand a, b, c;
    DataType bias_type = DataType::DT_FLOAT;
    DequantType dequant_type = DequantType::SCALAR;
    MatrixMadType mad_type = MatrixMadType::NORMAL;
    matmul_tiling::MatmulConfigParams params;
    int64_t ub_bytes = 0;
    bool is_sparse = false, doubles_a = true, doubles_b = true;
};

// -1 for one that arch 2201 lacks.
inline int32_t dtype_of(DataType type)
{
    const std::map<DataType, int32_t> dtypes = {
        {DataType::DT_FLOAT16, MATMUL_FP16}, {DataType::DT_BF16, MATMUL_BF16}, {DataType::DT_BFLOAT16, MATMUL_BF16},
        {DataType::DT_FLOAT, MATMUL_FP32},   {DataType::DT_INT8, MATMUL_INT8}, {DataType::DT_INT32, MATMUL_INT32},
        {DataType::DT_INT4, MATMUL_INT4}};
    return dtypes.count(type) ? dtypes.at(type) : -1;
}

inline MatmulType type_of(const Operand &operand)
{
    MatmulType type = {dtype_of(operand.type), MATMUL_ND, operand.is_transposed, MATMUL_IN_GM};
    if (operand.position == TPosition::TSCM) {
        type.position = MATMUL_IN_L1;
    }
    if (operand.format == CubeFormat::NZ || operand.position == TPosition::TSCM) {
        type.format = MATMUL_NZ;
    } else if (operand.format == CubeFormat::VECTOR || operand.format == CubeFormat::SCALAR) {
        type.format = MATMUL_VECTOR;
    }
    return type;
}

// The planner knows fewer mixes of types than the vendor, and only their sizes matter here.
inline MatmulConfig config_of(const Settings &settings)
{
    MatmulConfig config = {};
    config.a = type_of(settings.a);
    config.b = type_of(settings.b);
    config.c = type_of(settings.c);
    config.c.position = MATMUL_IN_GM;
    int32_t input = config.a.dtype, &output = config.c.dtype;
    if (!matmul_is_integer(input) && (output == MATMUL_FP16 || output == MATMUL_BF16)) {
        output = input;
    }
    bool has_half_bias = settings.bias_type == DataType::DT_FLOAT16 && input == MATMUL_FP16;
    config.bias_dtype = has_half_bias ? MATMUL_FP16 : matmul_accumulator_dtype(input);
    if (output == MATMUL_INT8 || (matmul_is_integer(input) && output == MATMUL_FP16)) {
        config.scale = settings.dequant_type == DequantType::TENSOR ? MATMUL_PER_CHANNEL : MATMUL_PER_TENSOR;
    }
    config.schedule = settings.params.mmConfigType == 0 ? MATMUL_NORM : MATMUL_MDL;
    config.hf32 = settings.mad_type == MatrixMadType::HF32 && input == MATMUL_FP32;
    config.sparse = settings.is_sparse;
    config.intrinsics_check = true; // the kernel's own config settles that
    return config;
}

inline void plan_around_pins(Request &request)
{
    lib::TCubeTiling &fixed = request.fixed;
    apply_pins(fixed);
    const int32_t tiles[] = {fixed.singleCoreM, fixed.singleCoreN, fixed.singleCoreK};
    const int32_t bases[] = {fixed.baseM, fixed.baseN, fixed.baseK};
    for (int axis = 0; axis < 3; axis++) {
        Axis &along = request.axes[axis];
        along.tile = tiles[axis] > 0 ? tiles[axis] : along.tile;
        along.base = bases[axis] > 0 ? bases[axis] : along.base;
    }
    request.cores = fixed.usedCoreNum > 0 ? fixed.usedCoreNum : request.cores;
}

// It counts one of each, though two vector cores may each have their own.
inline void reserve_l1_for_operands(Request &request)
{
    int32_t k = request.axes[2].tile > 0 ? request.axes[2].tile : request.axes[2].extent;
    for (int side = 0; side < 2; side++) {
        const MatmulType &type = side == 0 ? request.config.a : request.config.b;
        const Axis &along = request.axes[side];
        if (type.position == MATMUL_IN_L1) {
            int64_t size_bytes = matmul_block_bytes(type.dtype, false, along.tile > 0 ? along.tile : along.extent, k);
            request.chip.l1_bytes -= std::min(size_bytes, request.chip.l1_bytes * 3 / 4);
        }
    }
}

inline Request complete_request(Request request, const Settings &settings)
{
    lib::TCubeTiling &fixed = request.fixed;
    request.config = config_of(settings);
    request.keeps_a = settings.params.scheduleType == ScheduleType::N_BUFFER_33;
    bool c_is_in_ub = settings.c.position >= TPosition::VECIN && settings.c.position <= TPosition::VECCALC;
    request.ub_bytes = c_is_in_ub ? std::max<int64_t>(1, settings.ub_bytes) : 0;
    if (settings.params.traverse != MatrixTraverse::NOSET) {
        fixed.iterateOrder = settings.params.traverse == MatrixTraverse::FIRSTN ? 1 : 0;
    }
    if (settings.params.scheduleType == ScheduleType::OUTER_PRODUCT) {
        if (fixed.iterateOrder == 1) {
            fixed.stepM = 2;
        } else {
            fixed.iterateOrder = 0;
            fixed.stepN = 2;
        }
        fixed.dbL0C = 2;
    }
    const int32_t whole[] = {fixed.M, fixed.N, std::min(fixed.Ka, fixed.Kb)};
    for (int axis = 0; axis < 3; axis++) {
        Axis &along = request.axes[axis];
        along.extent = along.extent > 0 ? along.extent : whole[axis];
    }
    plan_around_pins(request);
    reserve_l1_for_operands(request);
    return request;
}

} // namespace aicsim::planning
