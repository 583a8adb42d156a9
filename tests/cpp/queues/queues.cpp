#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t TILE = 64, TILES = 8, TILE_BYTES = TILE * sizeof(int32_t);

// x and y have TILES tiles.
struct Operands {
    GlobalTensor<int32_t> x, y;

    __aicore__ Operands(GM_ADDR input, GM_ADDR output)
    {
        x.SetGlobalBuffer((__gm__ int32_t *)input);
        y.SetGlobalBuffer((__gm__ int32_t *)output);
    }
};

class Doubler
{
  public:
    __aicore__ void Init(TPipe *pipe, uint8_t slots)
    {
        pipe->InitBuffer(this->inQueue, slots, TILE_BYTES);
        pipe->InitBuffer(outQueue, slots, TILE_BYTES);
    }

    __aicore__ void Run(const Operands &gm, uint32_t tile)
    {
        LocalTensor<int32_t> x = inQueue.AllocTensor<int32_t>();
        DataCopy(x, gm.x[tile * TILE], TILE);
        inQueue.EnQue(x);
        x = inQueue.DeQue<int32_t>();
        LocalTensor<int32_t> y = outQueue.AllocTensor<int32_t>();
        Add(y, x, x, TILE);
        outQueue.EnQue<int32_t>(y);
        inQueue.FreeTensor(x);
        y = outQueue.DeQue<int32_t>();
        DataCopy(gm.y[tile * TILE], y, TILE);
        outQueue.FreeTensor(y);
    }

  private:
    TQue<QuePosition::VECIN, 1> inQueue;
    TQue<TPosition::VECOUT, 1> outQueue;
};

extern "C" __global__ __vector__ void doubles(GM_ADDR x, GM_ADDR y, uint8_t slots)
{
    TPipe pipe;
    Doubler doubler;
    doubler.Init(&pipe, slots);
    for (uint32_t tile = GetBlockIdx(); tile < TILES; tile += GetBlockNum()) {
        doubler.Run({x, y}, tile);
    }
}

// Two tiles are in the queue at once, and each slot's tag says which.
__aicore__ inline void Preload(TPipe &pipe, const Operands &gm)
{
    TQue<TPosition::VECIN, 2> in;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(in, 2, TILE_BYTES - 31);
    pipe.InitBuffer(out, 1, TILE_BYTES);
    uint32_t loaded = 0;
    do {
        for (; loaded < TILES && in.HasIdleBuffer(); loaded++) {
            assert(in.VacantInQue());
            auto x = in.AllocTensor<int32_t>();
            x.SetUserTag(loaded);
            DataCopy(x, gm.x[loaded * TILE], x.GetSize());
            in.EnQue(x);
        }
        assert(loaded == TILES || (in.GetTensorCountInQue() == 2 && !in.VacantInQue()));
        auto x = in.DeQue<int32_t>(), y = out.AllocTensor<int32_t>();
        uint32_t tile = x.GetUserTag();
        Add(y, x, x, TILE);
        in.FreeTensor(x);
        out.EnQue(y);
        DataCopy(gm.y[tile * TILE], out.DeQue<int32_t>(), TILE);
        out.FreeTensor(y);
    } while (loaded < TILES || in.HasTensorInQue());
}

__aicore__ inline void InPlace(TPipe &pipe, const Operands &gm)
{
    TQue<TPosition::VECIN, 0> in;
    TQue<TPosition::VECOUT, 0> out;
    pipe.InitBuffer(in, Std::make_tuple(1024, TILE_BYTES), Std::make_tuple(4096, TILE_BYTES));
    pipe.InitBuffer(out, 1, TILE_BYTES);
    assert(pipe.FetchEventID(HardEvent::MTE2_V) == 2 && pipe.FetchEventID<HardEvent::MTE3_V>() == 1);
    LocalTensor<int32_t> x, y;
    for (uint32_t tile = 0; tile < TILES; tile++) {
        in.AllocTensor(x);
        assert(x.GetPhyAddr() == (tile % 2 ? 4096 : 1024));
        DataCopy(x, gm.x[tile * TILE], TILE);
        in.EnQue(x);
        in.DeQue(x);
        out.AllocTensor(y);
        Add(y, x, x, TILE);
        in.FreeTensor(x);
        out.EnQue(y);
        out.DeQue(y);
        DataCopy(gm.y[tile * TILE], y, TILE);
        out.FreeTensor(y);
    }
}

__aicore__ inline void OneBuffer(TPipe &pipe, const Operands &gm)
{
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> both;
    pipe.InitBuffer(both, 2, TILE_BYTES);
    for (uint32_t tile = 0; tile < TILES; tile++) {
        auto x = both.AllocTensor<int32_t>();
        DataCopy(x, gm.x[tile * TILE], TILE);
        both.EnQue<TPosition::GM, TPosition::VECIN>(x);
        x = both.DeQue<TPosition::GM, TPosition::VECIN, int32_t>();
        Add(x, x, x, TILE);
        both.EnQue<TPosition::VECOUT, TPosition::GM>(x);
        x = both.DeQue<TPosition::VECOUT, TPosition::GM, int32_t>();
        DataCopy(gm.y[tile * TILE], x, TILE);
        both.FreeTensor(x);
    }
}

// Sound on a card: a TBuf's tensor passes through queues, V reads what it has queued, and two slots are never freed.
__aicore__ inline void Borrowed(TPipe &pipe, const Operands &gm)
{
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<> all, unused;
    pipe.InitBuffer(in, 1, 32);
    pipe.InitBuffer(out, 1, TILE_BYTES);
    pipe.InitBuffer(all, TILES * TILE_BYTES);
    in.AllocTensor<half>();
    unused.Get<half>();
    DataCopy(all.Get<int32_t>(), gm.x, TILES * TILE);
    in.EnQue(all.Get<int32_t>());
    auto x = in.DeQue<int32_t>();
    Add(x, x, x, TILES * TILE);
    out.EnQue(x);
    Adds(out.AllocTensor<int32_t>(), all.GetWithOffset<int32_t>(TILE, TILE_BYTES), 1, TILE);
    DataCopy(gm.y, out.DeQue<int32_t>(), TILES * TILE);
}

template <class Pool> __aicore__ inline void Stage(Pool &pool, const Operands &gm, uint32_t tile)
{
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    pool.InitBuffer(in, 1, TILE_BYTES);
    pool.InitBuffer(out, 1, TILE_BYTES);
    auto x = in.AllocTensor<int32_t>(), y = out.AllocTensor<int32_t>();
    assert(x.GetPhyAddr() == 32 && y.GetPhyAddr() == 32 + TILE_BYTES);
    DataCopy(x, gm.x[tile * TILE], TILE);
    in.EnQue(x);
    Add(y, in.DeQue<int32_t>(), x, TILE);
    out.EnQue(y);
    DataCopy(gm.y[tile * TILE], out.DeQue<int32_t>(), TILE);
    in.FreeTensor(x);
    out.FreeTensor(y);
    pool.Reset();
}

class OwnPool
{
    EXTERN_IMPL_BUFPOOL(OwnPool, TPosition::VECCALC, 2)

    template <class Queue> __aicore__ void InitBuffer(Queue &queue, uint8_t, uint32_t size_bytes)
    {
        TBufHandle handle = GetBufHandle(GetCurBufSize());
        queue.InitStartBufHandle(handle, 1, size_bytes);
        queue.InitBufHandle(this, 0, handle, GetCurAddr(), size_bytes);
        SetCurAddr(GetCurAddr() + size_bytes);
        SetCurBufSize(GetCurBufSize() + 1);
    }
};

__aicore__ inline void Pools(TPipe &pipe, const Operands &gm)
{
    TBufPool<TPosition::VECCALC> whole, first;
    OwnPool second;
    TBuf<TPosition::VECCALC> ahead;
    pipe.InitBuffer(ahead, 1);
    pipe.InitBufPool(whole, 4 * TILE_BYTES);
    whole.InitBufPool(first, 2 * TILE_BYTES);
    whole.InitBufPool(second, 2 * TILE_BYTES, first);
    for (uint32_t tile = 0; tile < TILES; tile += 2) {
        Stage(first, gm, tile);
        Stage(second, gm, tile + 1);
    }
}

// Each tile lies at a new address, and there are more buffers than the engine has names for.
__aicore__ inline void ManyLayouts(TPipe &pipe, const Operands &gm)
{
    for (uint32_t round = 0; round < 600; round++) {
        TBuf<> padding;
        Doubler doubler;
        pipe.InitBuffer(padding, 32 * round);
        doubler.Init(&pipe, 1);
        doubler.Run(gm, round % TILES);
        PipeBarrier<PIPE_ALL>();
        if (round % 2) {
            pipe.Reset();
        } else {
            pipe.Destroy();
            pipe.Init();
        }
    }
}

// y is the room for spills until the end.
__aicore__ inline void Spills(TPipe &pipe, const Operands &gm)
{
    LocalTensor<int32_t> rest;
    PopStackBuffer<int32_t, TPosition::LCM>(rest);
    pipe.InitSpmBuffer(gm.y, TILES * TILE_BYTES);
    DataCopy(rest, gm.x, TILES * TILE);
    pipe.WriteSpmBuffer(rest, TILES * TILE);
    Muls(rest, rest, 0, TILES * TILE);
    pipe.ReadSpmBuffer(rest, DataCopyParams(TILES, TILE_BYTES / 32, 0, 0));
    Add(rest, rest, rest, TILES * TILE);
    pipe.WriteSpmBuffer(rest, TILES * TILE);
}

// With nine slots freed there would be no id left.
__aicore__ inline void ManyQueues(TPipe &pipe, const Operands &gm)
{
    TQue<TPosition::VECIN, 1> queues[9];
    for (auto &queue : queues) {
        pipe.InitBuffer(queue, 1, 32);
        queue.FreeTensor(queue.AllocTensor<half>());
        assert(pipe.FetchEventID(HardEvent::V_MTE2) == 1);
        queue.FreeAllEvent();
    }
    OneBuffer(pipe, gm);
}

extern "C" __global__ __vector__ void styles(GM_ADDR x, GM_ADDR y, int32_t style)
{
    TPipe pipe;
    Operands gm(x, y);
    switch (style) {
    case 0:
        return Preload(pipe, gm);
    case 1:
        return InPlace(pipe, gm);
    case 2:
        return OneBuffer(pipe, gm);
    case 3:
        return Borrowed(pipe, gm);
    case 4:
        return Pools(pipe, gm);
    case 5:
        return ManyLayouts(pipe, gm);
    case 6:
        return Spills(pipe, gm);
    default:
        return ManyQueues(pipe, gm);
    }
}

extern "C" __global__ __vector__ void mistakes(GM_ADDR input, GM_ADDR output, int32_t mistake)
{
    TPipe pipe;
    Operands gm(input, output);
    TQue<TPosition::VECIN, 1> in, spare[2];
    TQue<TPosition::VECOUT, 1> out;
    TBuf<TPosition::VECCALC> scratch;
    TBufPool<TPosition::VECCALC, 1> pool;
    pipe.InitBuffer(in, 2, TILE_BYTES), pipe.InitBuffer(out, 1, TILE_BYTES);
    auto x = in.AllocTensor<int32_t>(); // takes the first slot
    auto y = out.AllocTensor<int32_t>();
    DataCopy(x, gm.x, TILE);
    in.EnQue(x); // queues x
    switch (mistake) {
    case 0:
        pipe.InitBuffer( // does not fit
            spare[0], 2, 100 * 1024);
        break;
    case 1:
        in.AllocTensor<half>(), in.AllocTensor<half>(); // a third slot
        break;
    case 2:
        out.DeQue<half>(); // nothing was queued
        break;
    case 3:
        Add(y, x, x, TILE); // before DeQue
        break;
    case 4:
        in.FreeTensor(in.DeQue<int32_t>()); // frees x
        Add(y, x, x, TILE);                 // after FreeTensor
        return;
    case 5:
        DataCopy(x, gm.x, 2 * TILE); // into the next slot
        break;
    case 6:
        in.EnQue(in.AllocTensor<half>()); // deeper than 1
        break;
    case 7:
        spare[1].AllocTensor<half>(); // no InitBuffer
        break;
    case 8:
        out.FreeTensor(y), out.FreeTensor(y); // twice
        break;
    case 9:
        out.FreeTensor(in.AllocTensor<half>()); // to another queue
        break;
    case 10:
        SetFlag<HardEvent::MTE2_V>(EVENT_ID0); // the queue has this id
        break;
    case 11:
        in.DeQue<TPosition::VECOUT, TPosition::GM, half>(); // other pipes
        break;
    case 12:
        pipe.InitBufPool(pool, 64);
        pool.InitBuffer(scratch, 65); // beyond the pool
        break;
    case 13:
        Add(scratch.Get<int32_t>(), y, y, TILE); // has no bytes
        break;
    case 14:
        for (int i = 0; i < 8; i++) {
            pipe.AllocEventID<HardEvent::MTE2_V>(); // one id too many
        }
        break;
    case 15:
        out.EnQue(LocalTensor<half>(TPosition::VECOUT, 0, 16)); // no slot
        break;
    case 16:
        out.EnQue(x); // already queued
        break;
    case 17:
        in.FreeTensor(x); // still queued
        break;
    case 18:
        out.FreeTensor(y), out.EnQue(y), out.DeQue<half>(); // queued when free
        break;
    default:
        return;
    }
    in.FreeTensor(in.DeQue<int32_t>());
}

// Each kind of core runs the queues of both, and writes the ids that it would be given next.
extern "C" __global__ __mix__(1, 2) void both_kinds(GM_ADDR output)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::A2, 1> left;
    pipe.InitBuffer(in, 1, 32);
    pipe.InitBuffer(left, 1, 512);
    in.FreeTensor(in.AllocTensor<half>());
    left.FreeTensor(left.AllocTensor<half>());
    GlobalTensor<int32_t> ids;
    ids.SetGlobalBuffer((__gm__ int32_t *)output + 16 * (g_coreType == AIC ? 2 : GetBlockIdx()));
    ids.SetValue(0, g_coreType == AIC ? pipe.FetchEventID(HardEvent::M_MTE1) : pipe.FetchEventID(HardEvent::V_MTE2));
}
