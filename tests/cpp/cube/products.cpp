// C = A x B, with each way to load the two, to start the sums, and to write them out. Sizes are whole fractals.
#include "tensors.h"

struct operands {
    GM_ADDR a;         // m x k
    GM_ADDR b;         // k x n
    GM_ADDR b_by_rows; // n x k
    GM_ADDR bias;      // as the plan's product wants it
    GM_ADDR scales;    // n words
    GM_ADDR result;
    product_plan plan;
};

template <class T> constexpr uint16_t per_block = 32 / sizeof(T);

template <class T> static LocalTensor<T> load_nz(uint32_t index, GM_ADDR matrix, uint16_t rows, uint16_t columns)
{
    LocalTensor<T> l1 = stage<T>(TPosition::A1, index);
    DataCopy(l1, global<T>(matrix), Nd2NzParams(1, rows, columns, 0, columns, rows, 1, 0));
    drain();
    return l1;
}

template <class T> static LoadData3DParamsV2<T> whole_matrix(uint16_t rows, uint16_t columns)
{
    LoadData3DParamsV2<T> params;
    params.l1H = 1;
    params.l1W = params.mExtension = rows;
    params.channelSize = params.kExtension = columns;
    return params;
}

template <class T> static void load_a(const LocalTensor<T> &a2, const operands &o)
{
    uint16_t m = o.plan.m, k = o.plan.k;
    if (o.plan.load == FROM_GM) { // one fractal wide, so rows are already fractals
        return LoadData(a2, global<T>(o.a), LoadData2DParams(0, m / 16, 1, 0, 0, false, 0));
    }
    LocalTensor<T> a1 = load_nz<T>(0, o.a, m, k);
    if (o.plan.load == BY_IMG2COL) {
        return LoadData(a2, a1, whole_matrix<T>(m, k));
    }
    for (uint16_t band = 0; band < m / 16; band++) {
        LoadData(a2[band * 16 * k], a1, LoadData2DParams(band, k / per_block<T>, m / 16, 0, 0, false, 0));
    }
}

template <class T> static void load_b(const LocalTensor<T> &b2, const operands &o)
{
    uint16_t k = o.plan.k, n = o.plan.n, side = per_block<T>;
    LoadData2DParams all(0, k / side * n / 16, 1, 0, 0, false, 0);
    if (o.plan.load == FROM_GM) {
        return LoadData(b2, global<T>(o.b_by_rows), all);
    }
    if (o.plan.load == BY_FRACTALS) {
        return LoadData(b2, load_nz<T>(1, o.b_by_rows, n, k), all);
    }
    LocalTensor<T> b1 = load_nz<T>(1, o.b, k, n);
    if (o.plan.load == BY_IMG2COL) {
        return LoadData(b2, b1, whole_matrix<T>(k, n)); // unfolds B
    }
    for (uint16_t band = 0; band < k / side; band++) {
        if (o.plan.load == BY_FLAG) {
            LoadData(b2[band * side * n], b1, LoadData2DParams(band, n / side, k / side, 0, 0, true, 0)); // by its flag
        } else {
            LoadDataWithTranspose(b2[band * side * n], b1,
                                  LoadData2dTransposeParams(band, n / side, k / side, side / 16 - 1, 0));
        }
    }
}

// The bias lies past the start of its table, unless the call cannot be told so.
template <class Sum> static LocalTensor<Sum> load_bias(const operands &o)
{
    uint16_t n = o.plan.n;
    LocalTensor<Sum> table(TPosition::C2, o.plan.product == WITH_BIAS_BY_FLAG ? 0 : 128, n);
    LocalTensor<Sum> l1 = stage<Sum>(TPosition::C1, 2);
    DataCopy(l1, global<Sum>(o.bias), n);
    drain();
    if (o.plan.product == WITH_HALF_BIAS) {
        DataCopy(table, l1.template ReinterpretCast<half>(), DataCopyParams(1, n * sizeof(half) / 64, 0, 0));
    } else {
        DataCopy(table, l1, n);
    }
    drain();
    return table;
}

template <class Sum, class T>
static void multiply(const LocalTensor<Sum> &c, const LocalTensor<T> &a2, const LocalTensor<T> &b2, const operands &o)
{
    MmadParams params;
    params.m = o.plan.m;
    params.n = o.plan.n;
    params.k = o.plan.k;
    switch (o.plan.product) {
    case ONCE:
        break;
    case TWICE:
    case TWICE_BY_OLD_FLAG:
        SetMMRowMajor();
        Mmad(c, a2, b2, params);
        SetMMColumnMajor();
        params.isBias = params.cmatrixInitVal = o.plan.product == TWICE_BY_OLD_FLAG;
        break;
    case WITH_BIAS:
    case WITH_HALF_BIAS:
    case WITH_BIAS_UNUSED:
        params.cmatrixInitVal = o.plan.product == WITH_BIAS_UNUSED;
        return Mmad(c, a2, b2, load_bias<Sum>(o), params); // has a bias
    case WITH_BIAS_BY_FLAG:
        load_bias<Sum>(o);
        params.cmatrixSource = true;
        params.cmatrixInitVal = false;
        break;
    case ON_TOP_OF_L1: // every row of one band starts as the bias
        for (uint16_t row = 0; row < params.m; row++) {
            DataCopy(stage<Sum>(TPosition::A1, 2)[row * 16], global<Sum>(o.bias), 16);
        }
        drain();
        DataCopy(c, stage<Sum>(TPosition::A1, 2), DataCopyParams(1, params.m * 2, 0, 0), DataCopyEnhancedParams());
        drain();
        params.cmatrixInitVal = false;
        return Mmad(c, a2, b2, c, params);
    case ON_ZEROED_A:
        Fill(a2.template ReinterpretCast<int16_t>(), {1, (uint16_t)(params.m * params.k * sizeof(T) / 512), 0, 0});
        break;
    case IN_HF32:
        SetHF32Mode(HF32Mode::ENABLE);
        SetHF32TransMode(HF32TransMode::NEAREST_EVEN);
        Mmad(c, a2, b2, params);
        return SetHF32Mode(false);
    case SWAPPED:
        return Mmad(c, b2, a2, params); // has them swapped
    }
    drain();
    Mmad(c, a2, b2, params);
}

template <class Out, class Sum> constexpr QuantMode_t mode_for(bool per_column)
{
    if (sizeof(Out) == sizeof(Sum)) {
        return NoQuant;
    }
    if (aicsim::is_same<Sum, float>) {
        return F322F16;
    }
    if (sizeof(Out) == 1) {
        return per_column ? VREQ8 : REQ8;
    }
    return per_column ? VDEQF16 : DEQF16;
}

template <class Out, class Sum>
static void write_scaled(const LocalTensor<Sum> &c, const operands &o, FixpipeParamsV220 p)
{
    LocalTensor<uint64_t> scales = stage<uint64_t>(TPosition::C1, 3);
    DataCopy(scales, global<uint64_t>(o.scales), p.nSize);
    drain();
    p.quantPre = mode_for<Out, Sum>(true);
    if (o.plan.output == SCALED_TO_ND) {
        return Fixpipe(global<Out>(o.result), c, scales, p); // has scales
    }
    if (o.plan.output == SCALED_TO_NZ) {
        return Fixpipe<Out, Sum, CFG_NZ>(global<Out>(o.result), c, scales, p);
    }
    LocalTensor<uint64_t> table(TPosition::C2PIPE2GM, 256, p.nSize);
    DataCopy(table, scales, p.nSize);
    SetFixPipeConfig(table);
    SetFixpipeNz2ndFlag(1, 0, 0);
    drain();
    DataCopy(global<Out>(o.result), c, {p.nSize, p.mSize, p.dstStride, p.srcStride, p.quantPre, p.reluEn, false, true});
}

template <class Out, class Sum> static void write_out(const LocalTensor<Sum> &c, const operands &o)
{
    uint16_t m = o.plan.m, n = o.plan.n;
    output_form form = o.plan.output;
    bool to_nz = form == TO_NZ || form == TO_L1 || form == SCALED_TO_NZ;
    uint32_t band_blocks = sizeof(Out) == 4 ? 2 * m : m;
    GlobalTensor<Out> result = global<Out>(o.result);
    FixpipeParamsV220 p(n, m, m, to_nz ? band_blocks : n, o.plan.relu);
    p.quantPre = mode_for<Out, Sum>(false);
    p.deqScalar = global<uint64_t>(o.scales).GetValue(0);
    FixpipeParams<Sum> bursts(n / 16, 2 * m, 0, form == TO_ND_BY_BURSTS ? n : 0);
    bursts.quantParams = {p.quantPre, p.deqScalar};
    bursts.nz2ndParams = {form == TO_ND_BY_BURSTS, 1, 0, 0, n};
    bursts.reluEn = p.reluEn;
    switch (form) {
    case TO_ND:
        return Fixpipe(result, c, p);
    case TO_NZ:
        return Fixpipe<Out, Sum, CFG_NZ>(result, c, p);
    case TO_L1:
        Fixpipe(stage<Out>(TPosition::C1, 3), c, p); // goes to L1
        drain();
        return DataCopy(result, stage<Out>(TPosition::C1, 3), m * n);
    case TO_ND_BY_COPY:
        SetFixpipeNz2ndFlag(1, 0, 0);
        SetFixpipePreQuantFlag(p.deqScalar);
        return DataCopy(result, c, DataCopyCO12DstParams(n, m, n, m, p.quantPre, p.reluEn, false, true));
    case TO_ND_BY_BURSTS:
    case TO_NZ_BY_BURSTS:
        return Fixpipe(result, c, bursts);
    case TO_UB:
        return DataCopy(stage<Sum>(TPosition::VECIN), c, DataCopyParams(), DataCopyEnhancedParams()); // goes to UB
    default:
        return write_scaled<Out>(c, o, p);
    }
}

template <class T, class Sum> static LocalTensor<Sum> sums(const operands &o)
{
    LocalTensor<T> a2 = stage<T>(TPosition::A2), b2 = stage<T>(TPosition::B2);
    LocalTensor<Sum> c = stage<Sum>(TPosition::CO1);
    load_a(a2, o);
    load_b(b2, o);
    drain();
    multiply(c, a2, b2, o);
    drain();
    return c;
}

extern "C" __global__ __cube__ void product(GM_ADDR a, GM_ADDR b, GM_ADDR b_by_rows, GM_ADDR bias, GM_ADDR scales,
                                            GM_ADDR result, GM_ADDR plan, uint32_t types)
{
    InitSocState();
    operands o = {a, b, b_by_rows, bias, scales, result, *(__gm__ product_plan *)plan};
    switch ((product_types)types) {
    case HALF_TO_FLOAT:
        return write_out<float>(sums<half, float>(o), o);
    case HALF_TO_HALF:
        return write_out<half>(sums<half, float>(o), o);
    case FLOAT_TO_FLOAT:
        return write_out<float>(sums<float, float>(o), o);
    case INT8_TO_INT32:
        return write_out<int32_t>(sums<int8_t, int32_t>(o), o);
    case INT8_TO_HALF:
        return write_out<half>(sums<int8_t, int32_t>(o), o);
    case INT8_TO_INT8:
        return write_out<int8_t>(sums<int8_t, int32_t>(o), o);
    }
}

// 16 x 64 by 64 x 64 in int4, or 16 x 64 by a sparse 64 x 16 in int8, whose `indices` say where its elements stand.
extern "C" __global__ __cube__ void packed_product(GM_ADDR a, GM_ADDR b, GM_ADDR indices, GM_ADDR result,
                                                   uint32_t sparse)
{
    InitSocState();
    LocalTensor<int32_t> c = stage<int32_t>(TPosition::CO1);
    uint16_t n = sparse ? 16 : 64;
    if (sparse) {
        LocalTensor<int8_t> a2 = stage<int8_t>(TPosition::A2), b2 = stage<int8_t>(TPosition::B2);
        LocalTensor<uint8_t> positions = stage<uint8_t>(TPosition::B1, 2);
        DataCopy(positions, global<uint8_t>(indices), 128);
        LoadData(a2, load_nz<int8_t>(0, a, 16, 64), LoadData2DParams(0, 2, 1, 0, 0, false, 0));
        LoadDataWithSparse(b2, load_nz<int8_t>(1, b, 16, 32), positions, LoadData2DParams(0, 1, 0, 0, 0, false, 0));
        drain();
        MmadWithSparse(c, a2, b2, MmadParams(16, n, 64, 0, false, true));
    } else {
        LocalTensor<int4b_t> a1 = stage<int4b_t>(TPosition::A1), b1 = stage<int4b_t>(TPosition::B1, 1);
        LocalTensor<int4b_t> a2 = stage<int4b_t>(TPosition::A2), b2 = stage<int4b_t>(TPosition::B2);
        DataCopy(a1, global<int4b_t>(a), 16 * 64);
        DataCopy(b1, global<int4b_t>(b), Nd2NzParams(1, 64, 32, 0, 32, 64, 1, 0));
        drain();
        LoadData(a2, a1, LoadData2DParams(0, 1, 1, 0, 0, false, 0));
        LoadDataWithTranspose(b2, b1, LoadData2dTransposeParams(0, 1, 1, 0, 0));
        drain();
        Mmad(c, a2, b2, MmadParams(16, n, 64, 0, false, true));
    }
    drain();
    Fixpipe(global<int32_t>(result), c, FixpipeParamsV220(n, 16, 16, n, false));
}
