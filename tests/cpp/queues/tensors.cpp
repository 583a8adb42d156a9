#include "basic_api/kernel_basic_intf.h"
#include "kernel_operator_list_tensor_intf.h"

using namespace AscendC;

extern "C" __global__ __vector__ void reverse(GM_ADDR x, GM_ADDR y, uint32_t count)
{
    GlobalTensor<int32_t> from, to;
    from.SetGlobalBuffer((__gm__ int32_t *)x);
    to.SetGlobalBuffer((__gm__ int32_t *)y, count);
    LocalTensor<int32_t> staged(TPosition::VECCALC, 64, 8);
    for (uint32_t i = 0; i < count; i++) {
        staged[i].SetValue(0, from.GetValue(i)); // fills staged
    }
    for (uint32_t i = 0; i < count; i++) {
        to.SetValue(i, staged(count - 1 - i));
    }
}

extern "C" __global__ __vector__ void long_shape(GM_ADDR x)
{
    ShapeInfo shape(9, (uint32_t *)x);
}

// The pages' own examples.
constexpr auto nested =
    MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(3, 5)), MakeStride(MakeStride(3, 6), MakeStride(1, 24)));
static_assert(Crd2Idx(MakeCoord(11, 12), nested) == 129);
static_assert(Crd2Idx(MakeCoord(1, 2, 3), MakeShape(3, 4, 5), MakeStride(20, 5, 1)) == 33);

static_assert(NumericLimits<int8_t>::Lowest() == -128 && NumericLimits<uint64_t>::Max() == UINT64_MAX);
static_assert(NumericLimits<half>::Max() == 65504 && NumericLimits<float>::Min() == 0x1p-126F);
static_assert(Std::is_floating_point_v<half> && IsSameType<PrimT<TensorTrait<half>>, half>::value);

extern "C" __global__ __vector__ void allocates(GM_ADDR output, uint32_t index)
{
    using Rows = Layout<Shape<Std::Int<4>, Std::Int<8>>, Stride<Std::Int<8>, Std::Int<1>>>;
    LocalMemAllocator<Hardware::UB> allocator;
    auto first = allocator.Alloc<half, 16>();
    auto matrix = allocator.Alloc<TensorTrait<float, TPosition::VECIN, Rows>>();
    LocalTensor<int32_t> last = allocator.Alloc<TPosition::VECOUT, int32_t>(8);
    first.ReinterpretCast<int4b_t>().SetValue(0, int4b_t{0});
    uint32_t *facts = (uint32_t *)output;
    facts[0] = matrix.GetPhyAddr();
    facts[1] = matrix.GetSize();
    facts[2] = last[2].GetPhyAddr();
    facts[3] = allocator.GetCurAddr();
    facts[4] = first.ReinterpretCast<int4b_t>().GetSize();
    last.SetValue(index, 1); // writes last
}

extern "C" __global__ __vector__ void rounds(GM_ADDR input, GM_ADDR output, uint32_t count)
{
    int32_t *row = (int32_t *)output;
    for (uint32_t i = 0; i < count; i++, row += 5) {
        float value = ((float *)input)[i];
        row[0] = Cast<float, int32_t, RoundMode::CAST_RINT>(value);
        row[1] = Cast<float, int32_t, RoundMode::CAST_ROUND>(value);
        row[2] = ScalarCast<float, int32_t, RoundMode::CAST_FLOOR>(value);
        row[3] = Cast<float, int32_t, RoundMode::CAST_CEIL>(value);
        row[4] = GetScalarBitcodeValue(Cast<float, half, RoundMode::CAST_ODD>(value));
    }
}

extern "C" __global__ __vector__ void prints(GM_ADDR input)
{
    GlobalTensor<int32_t> x;
    x.SetGlobalBuffer((int32_t *)input);
    AscendC::printf("%d %3lu %f 100%% %s\n", int64_t{1} << 40, uint8_t{7}, half(1.5), "done");
    AscendC::printf("%d %d %d\n", CountLeadingZero(0x0100000000000020), GetSFFValue<1>(0x1000000000000100),
                    GetBitCount<0>(7));
    SetSaturationFlag<SaturationMode::FLOAT>(true);
    AscendC::printf("%d %d\n", GetCtrlSpr<48, 48>(), GetSaturationFlag<SaturationMode::FLOAT>());
    const uint32_t shape[] = {2, 3};
    DumpTensor(x, 1, 5, ShapeInfo(2, shape));
    DumpAccChkPoint(x, 2, 3, 2);
}

// Three cores add to a total that the first has filled, and then the last reads it.
extern "C" __global__ __vector__ void adds_up(GM_ADDR output)
{
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 32);
    GlobalTensor<int32_t> total;
    total.SetGlobalBuffer((int32_t *)output);
    if (GetBlockIdx() == 0) {
        InitOutput(total, 2999, 100);
    }
    SyncAll();
    Duplicate(buffer.Get<int32_t>(), (int32_t)GetBlockIdx() + 1, 8);
    TQueSync<PIPE_V, PIPE_MTE3> sync;
    sync.SetFlag(0);
    sync.WaitFlag(0);
    SetAtomicAdd<int32_t>();
    DataCopy(total, buffer.Get<int32_t>(), 8);
    SetAtomicNone();
    SyncAll();
    if (GetBlockIdx() == 2) {
        DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(total);
        AscendC::printf("%d", total.GetValue(0));
    }
}

// The case cannot know where tensors lie, so the list's pointers are plain numbers here.
extern "C" __global__ __vector__ void lists(GM_ADDR words, uint32_t index)
{
    ListTensorDesc list(words);
    uint64_t shape[2];
    TensorDesc<half> tensor;
    tensor.SetShapeAddr(shape);
    list.GetDesc(tensor, index); // picks a tensor
    AscendC::printf("%u %u %u %u", list.GetSize(), tensor.GetShape(1), tensor.GetDataObj().GetSize(),
                    (uint64_t)tensor.GetDataPtr());
}

__global__ __vector__ void old_queue(__gm__ float *y, uint32_t uses_it)
{
    TPipe pipe;
    TQue<TPosition::CO2, 1> queue;
    pipe.InitBuffer(queue, 1, 1024); // for an older chip
    *y = uses_it ? queue.AllocTensor<float>().GetValue(0) : 7;
}
