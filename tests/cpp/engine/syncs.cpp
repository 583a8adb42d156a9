// Kernels that leave syncs to the vendor's compiler, and kernels that leave it more than it does.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t COUNT = 64;

// Starts with x in `a`, and stores `b` to y.
class Stage
{
  public:
    __aicore__ inline Stage(GM_ADDR x_address, GM_ADDR y_address)
    {
        x.SetGlobalBuffer((__gm__ float *)x_address);
        y.SetGlobalBuffer((__gm__ float *)y_address);
        pipe.InitBuffer(inQueue, 1, COUNT * sizeof(float));
        pipe.InitBuffer(outQueue, 1, COUNT * sizeof(float));
        pipe.InitBuffer(rows, 64 * COUNT * sizeof(float));
        a = inQueue.AllocTensor<float>();
        DataCopy(a, x, COUNT);
        inQueue.EnQue(a);
        a = inQueue.DeQue<float>();
        b = outQueue.AllocTensor<float>();
        c = rows.Get<float>();
    }

    __aicore__ inline void Store()
    {
        outQueue.EnQue(b);
        b = outQueue.DeQue<float>();
        DataCopy(y, b, COUNT);
        outQueue.FreeTensor(b);
        inQueue.FreeTensor(a);
    }

    TPipe pipe;
    TQue<QuePosition::VECIN, 1> inQueue;
    TQue<QuePosition::VECOUT, 1> outQueue;
    TBuf<> rows;
    GlobalTensor<float> x, y;
    LocalTensor<float> a, b, c;
};

// y = (x + 1) * (x[3] + 1), but for y[0] = 5.
__global__ __vector__ void implied(GM_ADDR x, GM_ADDR y)
{
    Stage s(x, y);
    Adds(s.c, s.a, 1.0f, COUNT);
    Abs(s.c, s.c, COUNT); // after the Adds
    float scale = s.c.GetValue(3);
    Muls(s.b, s.c, scale, COUNT);
    s.b(0) = 5;
    s.Store();
}

__global__ __vector__ void written_out(GM_ADDR x, GM_ADDR y)
{
    Stage s(x, y);
    Adds(s.c, s.a, 1.0f, COUNT);
    PipeBarrier<PIPE_V>();
    Abs(s.c, s.c, COUNT);
    SetFlag<HardEvent::V_S>(EVENT_ID0);
    WaitFlag<HardEvent::V_S>(EVENT_ID0);
    float scale = s.c.GetValue(3);
    Muls(s.b, s.c, scale, COUNT);
    SetFlag<HardEvent::V_S>(EVENT_ID0);
    WaitFlag<HardEvent::V_S>(EVENT_ID0);
    s.b(0) = 5;
    SetFlag<HardEvent::S_MTE3>(EVENT_ID0);
    WaitFlag<HardEvent::S_MTE3>(EVENT_ID0);
    s.Store();
}

// All that the vendor's page shows for such code, of which only the first flag is strictly needed.
__global__ __vector__ void cautious(GM_ADDR x, GM_ADDR y)
{
    Stage s(x, y);
    Adds(s.b, s.a, 1.0f, COUNT);
    PipeBarrier<PIPE_V>();
    float scale = s.b.GetValue(3);
    SetFlag<HardEvent::S_V>(EVENT_ID0);
    WaitFlag<HardEvent::S_V>(EVENT_ID0);
    Muls(s.b, s.b, scale, COUNT);
    s.Store();
}

// More rows than the engine remembers one by one, and the last call needs the oldest.
__global__ __vector__ void independent_rows(GM_ADDR x, GM_ADDR y)
{
    Stage s(x, y);
    for (uint32_t row = 0; row < 64; row++) {
        Adds(s.c[row * COUNT], s.a, (float)row, COUNT);
    }
    Abs(s.b, s.c, COUNT);
    s.Store();
}

__global__ __vector__ void reads_back(GM_ADDR x, GM_ADDR y)
{
    Stage s(x, y);
    WholeReduceSum(s.b, s.a, COUNT, 1, 1, 1, 8);
    float sum = s.b.GetValue(0);
    Duplicate(s.b, sum, COUNT);
    s.Store();
    s.y.SetValue(1, s.y.GetValue(0) + 1);
}

__global__ __vector__ void reads_a_register(GM_ADDR x, GM_ADDR y)
{
    Stage s(x, y);
    uint64_t kept = 0;
    GatherMask(s.c, s.a, (uint8_t)1, false, 0, {1, 1, 8, 0}, kept);
    Duplicate(s.b, (float)(int32_t)kept, COUNT);
    s.Store();
}

__global__ __vector__ void skips_the_queue(GM_ADDR x, GM_ADDR y)
{
    Stage s(x, y);
    DataCopy(s.c, s.x, COUNT);
    Abs(s.b, s.c, COUNT); // before the copy has ended
    s.Store();
}

__global__ __vector__ void through_an_intrinsic(GM_ADDR x, GM_ADDR y)
{
    Stage s(x, y);
    Abs(s.c, s.a, COUNT);
    ResetMask();
    vabs((__ubuf__ float *)s.b.GetPhyAddr(), (__ubuf__ float *)s.c.GetPhyAddr(), 1, 1, 1, 8, 8); // a raw call
    s.Store();
}

__global__ __vector__ void through_a_pointer(GM_ADDR x, GM_ADDR y)
{
    Stage s(x, y);
    Abs(s.c, s.a, COUNT);
    float first = *(__ubuf__ float *)s.c.GetPhyAddr(); // a plain pointer
    Duplicate(s.b, first, COUNT);
    s.Store();
}

__global__ __vector__ void through_the_c_api(GM_ADDR x, GM_ADDR y)
{
    Stage s(x, y);
    Abs(s.c, s.a, COUNT);
    asc_abs((__ubuf__ float *)s.b.GetPhyAddr(), (__ubuf__ float *)s.c.GetPhyAddr(), COUNT); // a call of the C API
    s.Store();
}

__global__ __vector__ void only_intrinsics(GM_ADDR, GM_ADDR)
{
    wait_flag(PIPE_V, PIPE_MTE2, EVENT_ID1); // a raw wait
}

__global__ __vector__ void waits_in_vain(GM_ADDR, GM_ADDR)
{
    WaitFlag<HardEvent::V_MTE2>(EVENT_ID1); // never set
}

__global__ __vector__ void bars_nothing(GM_ADDR x, GM_ADDR y)
{
    Stage s(x, y);
    Abs(s.c, s.a, COUNT);
    PipeBarrier<PIPE_V>(); // between independent calls
    Abs(s.b, s.a, COUNT);
    s.Store();
}

__global__ __vector__ void overruns(GM_ADDR x, GM_ADDR y)
{
    Stage s(x, y);
    s.y.SetValue(COUNT, 0); // one too far
}
