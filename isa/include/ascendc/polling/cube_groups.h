// Groups of cube cores that serve messages from vector cores, through queues in GM.
#pragma once

#include "ascendc/polling/vector_cores.h"

namespace AscendC
{

enum class CubeMsgState : uint8_t { FREE, VALID, QUIT, FAKE };

struct CubeGroupMsgHead {
    volatile CubeMsgState msgState;
    volatile uint8_t aivID;
};

class KfcWorkspace
{
  public:
    AICSIM_CALL KfcWorkspace(uint8_t *workspace) : next(workspace)
    {
    }

    AICSIM_CALL uint8_t *GetKfcWorkspace()
    {
        return next;
    }

    AICSIM_CALL void UpdateKfcWorkspace(uint32_t offset)
    {
        next += offset;
    }

  private:
    uint8_t *next;
};

// The messages lie in four rows, with a column for each queue. An offset is a message's place among them all.
template <class CubeMsgType> class CubeResGroupHandle
{
    static constexpr uint32_t line_bytes = 64, depth = 4;
    static_assert(sizeof(CubeMsgType) % line_bytes == 0, "the size of a message must be a multiple of 64 bytes");

  public:
    CubeResGroupHandle() = default;

    // The event id is for the card's own copies of messages, which need none here.
    AICSIM_CALL CubeResGroupHandle(uint8_t *workspace, uint8_t blockStart, uint8_t blockSize, uint8_t msgQueueSize,
                                   uint8_t)
        : messages((CubeMsgType *)workspace), first_cube(blockStart / 2), cubes(blockSize / 2), queues(msgQueueSize)
    {
        if (blockStart % 2 || blockSize % 2 || cubes == 0 || (cubes - 1) * queues_per_cube() >= queues) {
            aicsim_stop("range", "cube-group", NULL,
                        "a cube group needs an even blockStart and blockSize, and a queue for each cube core; it has "
                        "%d, %d and %d queues",
                        blockStart, blockSize, msgQueueSize);
        }
    }

    AICSIM_CALL void AssignQueue(uint8_t queueIdIn)
    {
        if (queueIdIn >= queues) {
            aicsim_stop("range", "cube-group", NULL, "AssignQueue: the queue is %d, and the group has %u", queueIdIn,
                        queues);
        }
        queue = queueIdIn;
    }

    template <PipeMode pipeMode = PipeMode::SCALAR_MODE> AICSIM_CALL CubeMsgType *AllocMessage()
    {
        CubeMsgType *message = messages + allocated++ % depth * queues + queue;
        await(message, CubeMsgState::FREE);
        return message;
    }

    // In either mode the scalar unit stores it. MTE3_MODE only makes it follow the copies that were issued before.
    template <PipeMode pipeMode = PipeMode::SCALAR_MODE>
    AICSIM_CALL uint16_t PostMessage(CubeMsgType *msg, CubeMsgType &msgInput)
    {
        if (pipeMode == PipeMode::MTE3_MODE) {
            aicsim::order<HardEvent::MTE3_S>();
        }
        constexpr uint32_t state_bytes = sizeof(CubeMsgState);
        __builtin_memcpy((char *)msg + state_bytes, (char *)&msgInput + state_bytes, sizeof *msg - state_bytes);
        flush_body(msg);
        return set_state(msg, CubeMsgState::VALID);
    }

    AICSIM_CALL uint16_t PostFakeMsg(CubeMsgType *msg)
    {
        return set_state(msg, CubeMsgState::FAKE);
    }

    AICSIM_CALL void SetQuit(CubeMsgType *msg)
    {
        set_state(msg, CubeMsgState::QUIT);
    }

    template <bool sync = true> AICSIM_CALL bool Wait(uint16_t offset)
    {
        if (sync) {
            await(messages + offset, CubeMsgState::FREE);
        }
        return sync || state_of(messages + offset) == CubeMsgState::FREE;
    }

    AICSIM_CALL uint16_t FreeMessage(CubeMsgType *msg)
    {
        asc_sync();
        return set_state(msg, CubeMsgState::FREE);
    }

    AICSIM_CALL uint16_t FreeMessage(CubeMsgType *msg, CubeMsgState waitState)
    {
        await(msg, waitState);
        return FreeMessage(msg);
    }

    AICSIM_CALL void SetSkipMsg(uint8_t skipCnt)
    {
        skipped = skipCnt;
    }

    // The rest is for CreateCubeResGroup.
    AICSIM_CALL uint32_t workspace_bytes() const
    {
        return depth * queues * sizeof(CubeMsgType);
    }

    AICSIM_CALL bool has_this_cube_core() const
    {
        return GetBlockIdx() >= first_cube && GetBlockIdx() < first_cube + cubes;
    }

    // Goes round this core's queues until each has quit.
    template <class Serve> AICSIM_CALL void serve(Serve call)
    {
        uint32_t first = (GetBlockIdx() - first_cube) * queues_per_cube();
        uint32_t count = queues - first < queues_per_cube() ? queues - first : queues_per_cube();
        uint8_t rows[UINT8_MAX + 1] = {};
        bool has_quit[UINT8_MAX + 1] = {};
        for (uint32_t i = 0, open = count; open > 0; i = (i + 1) % count) {
            CubeMsgType *message = messages + rows[i] % depth * queues + first + i;
            CubeMsgState state = has_quit[i] ? CubeMsgState::FREE : state_of(message);
            if (state == CubeMsgState::QUIT) {
                has_quit[i] = true;
                open--;
                FreeMessage(message);
            } else if (state == CubeMsgState::VALID) {
                flush_body(message);
                skipped = 0;
                call(message);
                for (uint32_t served = i; served <= i + skipped && served < count; served++) {
                    rows[served]++;
                }
            }
        }
    }

  private:
    AICSIM_CALL uint32_t queues_per_cube() const
    {
        return (queues + cubes - 1) / cubes;
    }

    static AICSIM_CALL CubeMsgState state_of(CubeMsgType *message)
    {
        asc_dcci_single((void *)message);
        return aicsim::polled((const CubeMsgState *)message);
    }

    static AICSIM_CALL void await(CubeMsgType *message, CubeMsgState state)
    {
        while (state_of(message) != state) {
        }
    }

    // All of it but the line of its state.
    static AICSIM_CALL void flush_body(CubeMsgType *message)
    {
        for (uint32_t offset = line_bytes; offset < sizeof *message; offset += line_bytes) {
            asc_dcci_single((char *)message + offset);
        }
    }

    AICSIM_CALL uint16_t set_state(CubeMsgType *message, CubeMsgState state)
    {
        message->head.msgState = state;
        asc_dcci_single((void *)message);
        return message - messages;
    }

    CubeMsgType *messages = nullptr;
    uint32_t first_cube = 0, cubes = 0, queues = 0;
    uint32_t queue = 0, allocated = 0, skipped = 0;
};

// On a cube core of the group it returns only when all of that core's queues have quit.
template <int groupID, class MatmulApiType, template <class, class> class CallBack, class CubeMsgType>
AICSIM_CALL CubeResGroupHandle<CubeMsgType> CreateCubeResGroup(KfcWorkspace &desc, uint8_t blockStart,
                                                               uint8_t blockSize, uint8_t msgQueueSize, uint8_t *tiling)
{
    CubeResGroupHandle<CubeMsgType> handle(desc.GetKfcWorkspace(), blockStart, blockSize, msgQueueSize, 0);
    desc.UpdateKfcWorkspace(handle.workspace_bytes());
    if (ASCEND_IS_AIC && handle.has_this_cube_core()) {
        MatmulApiType computer;
        CallBack<MatmulApiType, CubeMsgType> callbacks;
        callbacks.Init(callbacks, computer, tiling);
        handle.serve([&](CubeMsgType *message) { callbacks.Call(computer, message, handle); });
    }
    return handle;
}

} // namespace AscendC
