// Cores that hand work on by polling `marks`. A row of `data` or of `marks` is one cache line.
#include "aicsim/kernel.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t ROW = 16, WORK_CYCLES = 20000;

class Relay
{
  public:
    __aicore__ inline Relay(GM_ADDR data_address, GM_ADDR marks_address)
    {
        data.SetGlobalBuffer((__gm__ int32_t *)data_address);
        marks.SetGlobalBuffer((__gm__ int32_t *)marks_address);
        pipe.InitBuffer(buffer, 1024);
        row = buffer.Get<int32_t>();
        scratch = row[ROW];
    }

    // Row `to` becomes row `from` plus 1.
    __aicore__ inline void Step(uint32_t to, uint32_t from)
    {
        PipeBarrier<PIPE_ALL>();
        DataCopy(row, data[from * ROW], ROW); // takes the row
        PipeBarrier<PIPE_ALL>();
        aicsim_scalar_cycles(WORK_CYCLES);
        Adds(row, row, 1, ROW);
        PipeBarrier<PIPE_ALL>();
        DataCopy(data[to * ROW], row, ROW);
    }

    __aicore__ inline void Drop()
    {
        DataCacheCleanAndInvalid<int32_t, CacheLine::SINGLE_CACHE_LINE>(marks);
    }

    TPipe pipe;
    TBuf<> buffer;
    GlobalTensor<int32_t> data, marks;
    LocalTensor<int32_t> row, scratch;
};

// Reading the clock lets the other core catch up, so that the first look finds its mark.
__aicore__ inline void ComeLate()
{
    aicsim_scalar_cycles(3 * WORK_CYCLES);
    GetSystemCycle();
}

enum Slip { NONE, LATE_POLLER, NO_BARRIER, NO_LOOP, NO_MARK, NO_DROP, NO_FLUSH };

__global__ __vector__ void by_copy(GM_ADDR data, GM_ADDR marks, int32_t first, int32_t slip)
{
    Relay r(data, marks);
    if (GetBlockIdx() == first) {
        Duplicate(r.scratch, slip == NO_MARK ? 2 : 1, 8);
        r.Step(1, 0);
        if (slip != NO_BARRIER) {
            PipeBarrier<PIPE_MTE3>();
        }
        DataCopy(r.marks, r.scratch, 8);
        return;
    }
    if (slip == LATE_POLLER || slip == NO_LOOP) {
        ComeLate();
    }
    if (slip == NO_LOOP) {
        DataCopy(r.scratch, r.marks, 8); // looks once
        if (r.scratch.GetValue(0) != 1) {
            return;
        }
    } else {
        do {
            DataCopy(r.scratch, r.marks, 8);
        } while (r.scratch.GetValue(0) != 1); // polls a copy
    }
    r.Step(2, 1);
}

__global__ __vector__ void by_scalar(GM_ADDR data, GM_ADDR marks, int32_t first, int32_t slip)
{
    Relay r(data, marks);
    if (GetBlockIdx() == first) {
        r.Step(1, 0);
        PipeBarrier<PIPE_ALL>();
        r.marks.SetValue(0, 1); // raises the mark
        if (slip != NO_FLUSH) {
            r.Drop();
        }
        aicsim_scalar_cycles(100);
        return;
    }
    if (slip == LATE_POLLER) {
        ComeLate();
    }
    while (*(volatile __gm__ int32_t *)marks != 1) { // polls through the cache
        if (slip != NO_DROP) {
            r.Drop();
        }
    }
    r.Step(2, 1);
}

// The first try has a line of its own, and the loop gives up in the end.
__global__ __vector__ void with_a_limit(GM_ADDR data, GM_ADDR marks, int32_t first, int32_t slip)
{
    Relay r(data, marks);
    if (GetBlockIdx() == first) {
        r.Step(1, 0);
        PipeBarrier<PIPE_ALL>();
        r.marks.SetValue(0, 1);
        r.Drop();
        return;
    }
    if (slip == LATE_POLLER) {
        ComeLate();
    }
    int32_t mark = r.marks.GetValue(0);
    for (int32_t tries = 0; mark != 1 && tries < 100000; tries++) {
        r.Drop();
        mark = r.marks.GetValue(0);
    }
    r.Step(2, 1);
}

// In all that follow, block b of 4 makes row b + 1 from row b, once or more often.
__global__ __vector__ void events(GM_ADDR data, GM_ADDR marks, int32_t, int32_t)
{
    Relay r(data, marks);
    int32_t block = GetBlockIdx();
    if (block > 0) {
        IBWait(r.marks, r.scratch, block - 1, 1);
    }
    r.Step(block + 1, block);
    IBSet(r.marks, r.scratch, block, 1);
}

__global__ __vector__ void all_cores(GM_ADDR data, GM_ADDR marks, int32_t, int32_t)
{
    Relay r(data, marks);
    for (int32_t turn = 0; turn < GetBlockNum(); turn++) {
        if (turn == GetBlockIdx()) {
            r.Step(turn + 1, turn);
        }
        SyncAll(r.marks, r.scratch);
    }
}

__global__ __vector__ void in_turn(GM_ADDR data, GM_ADDR marks, int32_t, int32_t)
{
    Relay r(data, marks);
    InitDetermineComputeWorkspace(r.marks, r.scratch);
    WaitPreBlock(r.marks, r.scratch);
    r.Step(GetBlockIdx() + 1, GetBlockIdx());
    NotifyNextBlock(r.marks, r.scratch);
}

__global__ __vector__ void groups(GM_ADDR data, GM_ADDR marks, int32_t, int32_t)
{
    Relay r(data, marks);
    GroupBarrier<PipeMode::MTE3_MODE> barrier(marks, 1, 3);
    int32_t block = GetBlockIdx();
    if (block == 0) {
        r.Step(1, 0);
        barrier.Arrive(0);
    } else {
        barrier.Wait(block - 1);
        r.Step(block + 1, 1);
    }
}

__global__ __vector__ void all_clear(GM_ADDR data, GM_ADDR marks, int32_t, int32_t)
{
    Relay r(data, marks);
    InitOutput<int32_t>(r.data, 5 * ROW, 0); // on every core
    SyncAll();
    r.Step(GetBlockIdx() + 1, 0);
}

struct Order {
    CubeGroupMsgHead head;
    int32_t row;
    int32_t padding[29];
    int32_t amount; // in the second cache line
};

struct Adder {
    __gm__ int32_t *data;
};

template <class Computer, class Message> struct Callbacks {
    __aicore__ inline static void Init(Callbacks &, Computer &adder, GM_ADDR tiling)
    {
        adder.data = (__gm__ int32_t *)tiling;
    }

    __aicore__ inline static void Call(Computer &adder, __gm__ Message *order, CubeResGroupHandle<Message> &handle)
    {
        adder.data[order->row * ROW] += order->amount;
        handle.FreeMessage(order);
    }
};

// Each of 4 vector cores has a cube core add 1 to 6 to its row, which takes its queue round once.
__global__ __mix__(1, 2) void messages(GM_ADDR data, GM_ADDR marks, int32_t, int32_t)
{
    KfcWorkspace workspace(marks);
    auto handle = CreateCubeResGroup<1, Adder, Callbacks, Order>(workspace, 0, 4, 4, data);
    if ASCEND_IS_AIV {
        handle.AssignQueue(GetBlockIdx());
        uint16_t offset = 0;
        for (int32_t amount = 1; amount <= 6; amount++) {
            Order order = {{CubeMsgState::VALID, 0}, (int32_t)GetBlockIdx() + 1, {}, amount};
            offset = handle.PostMessage(handle.AllocMessage(), order);
        }
        handle.Wait(offset);
        handle.SetQuit(handle.AllocMessage());
    }
}
