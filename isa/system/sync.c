// Event flags, barriers and cross-core flags.
#include "isa/system/system.h"

#include <inttypes.h>

static bool take_pipe(isa_call *call, int position, isa_pipe *pipe)
{
    return isa_pipe_from_number(call->arguments[position], pipe) ||
           isa_refuse(call, ISA_BAD_RANGE, "no pipe has the number %" PRIu64, call->arguments[position]);
}

static bool check_pipe(isa_call *call, isa_pipe pipe, isa_problem problem)
{
    isa_core_kind kind = call->registers->core.kind;
    return isa_core_has_pipe(call->registers->architecture, kind, pipe) ||
           isa_refuse(call, problem, "a %s core has no %s, so the card would hang", isa_core_kind_name(kind),
                      isa_pipe_name(pipe));
}

static bool check_event(isa_call *call, isa_pipe source, isa_pipe target, uint64_t id)
{
    if (!check_pipe(call, source, ISA_BAD_FLAG) || !check_pipe(call, target, ISA_BAD_FLAG)) {
        return false;
    }
    if (source == target) {
        return isa_refuse(call, ISA_BAD_FLAG, "no flag goes from %s to itself; asc_sync_pipe orders one pipe",
                          isa_pipe_name(source));
    }
    if (!isa_flag_is_legal(call->registers->architecture, source, target)) {
        return isa_refuse(call, ISA_BAD_FLAG, "no flag goes from %s to %s", isa_pipe_name(source),
                          isa_pipe_name(target));
    }
    return id < ISA_EVENT_IDS ||
           isa_refuse(call, ISA_BAD_FLAG, "event id %" PRId64 " is outside 0 to %d", (int64_t)id, ISA_EVENT_IDS - 1);
}

static void make_event(isa_instruction *instruction, isa_kind kind, isa_pipe source, isa_pipe target, uint64_t id)
{
    instruction->kind = kind;
    instruction->pipe = kind == ISA_SET_FLAG ? source : target;
    instruction->sync.source = source;
    instruction->sync.target = target;
    instruction->sync.id = (uint8_t)id;
}

static bool decode_event(isa_instruction *instruction, isa_call *call)
{
    isa_pipe source = ISA_PIPE_S;
    isa_pipe target = ISA_PIPE_S;
    if (!take_pipe(call, 0, &source) || !take_pipe(call, 1, &target)) {
        return false;
    }
    make_event(instruction, *(const isa_kind *)instruction->form->variant, source, target, call->arguments[2]);
    return check_event(call, source, target, call->arguments[2]);
}

static bool decode_barrier_all(isa_instruction *instruction, isa_call *call)
{
    (void)call;
    instruction->kind = ISA_BARRIER_ALL;
    return true;
}

static bool decode_barrier(isa_instruction *instruction, isa_call *call)
{
    isa_pipe pipe = ISA_PIPE_S;
    if (!take_pipe(call, 0, &pipe)) {
        return false;
    }
    if (pipe == ISA_PIPE_ALL) {
        return decode_barrier_all(instruction, call);
    }
    if (pipe == ISA_PIPE_S) {
        return isa_refuse(call, ISA_BAD_FLAG, "a barrier on PIPE_S is illegal: the scalar unit is always in order");
    }
    instruction->kind = ISA_BARRIER;
    instruction->pipe = pipe;
    return check_pipe(call, pipe, ISA_UNSUPPORTED);
}

// A flag from one copy pipe to each of the other two pipes of a vector core, and then a barrier.
static bool decode_copy_fence(isa_instruction *instruction, isa_call *call)
{
    isa_pipe source = *(const isa_pipe *)instruction->form->variant;
    const isa_pipe targets[] = {source == ISA_PIPE_MTE2 ? ISA_PIPE_MTE3 : ISA_PIPE_MTE2, ISA_PIPE_V};
    if (!check_event(call, source, ISA_PIPE_V, call->arguments[0])) {
        return false;
    }
    instruction->sync.implied = true;
    for (int step = 0; step < 4; step++) {
        isa_instruction flag = *instruction;
        make_event(&flag, step < 2 ? ISA_SET_FLAG : ISA_WAIT_FLAG, source, targets[step % 2], call->arguments[0]);
        call->issue_first(call, &flag);
    }
    instruction->kind = ISA_BARRIER;
    instruction->pipe = source;
    return true;
}

static bool decode_data_barrier(isa_instruction *instruction, isa_call *call)
{
    (void)call;
    instruction->kind = ISA_DATA_BARRIER;
    return true;
}

static bool take_cross_core_id(isa_instruction *instruction, isa_call *call)
{
    uint64_t id = call->arguments[1];
    instruction->sync.id = (uint8_t)id;
    const isa_cross_mode *mode = instruction->form->variant;
    instruction->sync.mode = mode ? *mode : call->arguments[2];
    return id < ISA_CROSS_CORE_IDS ||
           isa_refuse(call, ISA_BAD_FLAG, "flag id %" PRId64 " is outside 0 to %d; the card would use %d", (int64_t)id,
                      ISA_CROSS_CORE_IDS - 1, (int)(id % ISA_CROSS_CORE_IDS));
}

static bool decode_arrive(isa_instruction *instruction, isa_call *call)
{
    isa_pipe pipe = ISA_PIPE_S;
    if (!take_pipe(call, 0, &pipe)) {
        return false;
    }
    if (pipe == ISA_PIPE_ALL) {
        return isa_refuse(call, ISA_BAD_FLAG, "an arrival follows one pipe, not PIPE_ALL");
    }
    instruction->kind = ISA_CROSS_ARRIVE;
    instruction->pipe = instruction->sync.source = pipe;
    instruction->reads_state = ISA_STATE_FFTS_BASE;
    return check_pipe(call, pipe, ISA_BAD_FLAG) && take_cross_core_id(instruction, call);
}

// The card ignores the pipe of a wait.
static bool decode_cross_wait(isa_instruction *instruction, isa_call *call)
{
    instruction->kind = ISA_CROSS_WAIT;
    return take_cross_core_id(instruction, call);
}

static void unpack_arrival(const uint64_t *passed, uint64_t *arguments)
{
    arguments[0] = passed[0];
    arguments[1] = isa_bits(passed[1], 8, 4);
    arguments[2] = isa_bits(passed[1], 4, 2);
}

static void unpack_wait(const uint64_t *passed, uint64_t *arguments)
{
    arguments[0] = isa_pipe_number(ISA_PIPE_S);
    arguments[1] = passed[0];
}

// A hardware flag belongs to a memory, and rides on an instruction that uses it. The vendor does not say on which. So
// here a set is only noted, and its wait follows all that the source pipe was given until then.
static bool decode_hardware_flag(isa_instruction *instruction, isa_call *call)
{
    enum { ID = 2, MEMORY, BORROWED_ID = ISA_EVENT_IDS - 1 };
    static const isa_memory memories[] = {ISA_L1, ISA_L0A, ISA_L0B, ISA_L0C, ISA_UB, ISA_BT}; // as in mem_t
    isa_pipe source = ISA_PIPE_S;
    isa_pipe target = ISA_PIPE_S;
    if (!take_pipe(call, 0, &source) || !take_pipe(call, 1, &target) ||
        !check_event(call, source, target, call->arguments[ID])) {
        return false;
    }
    uint8_t *flags = &call->registers->hardware_flags[source][memories[call->arguments[MEMORY]]];
    unsigned flag = 1U << call->arguments[ID];
    bool was_set = *flags & flag;
    *flags ^= flag;
    if (*(const isa_kind *)instruction->form->variant == ISA_SET_FLAG) {
        return !was_set || isa_refuse(call, ISA_BAD_FLAG, "the flag is set twice with no hwait_flag between");
    }
    if (!was_set) {
        return isa_refuse(call, ISA_BAD_FLAG, "no earlier hset_flag has its pipes, id and memory");
    }
    isa_warn(call, ISA_UNSUPPORTED,
             "the vendor does not say which instruction sets a hardware flag. This run waits for all earlier work of "
             "%s, so it may miss a race or take too long; set_flag and wait_flag are exact",
             isa_pipe_name(source));
    instruction->sync.implied = true;
    isa_instruction set = *instruction;
    make_event(&set, ISA_SET_FLAG, source, target, BORROWED_ID);
    call->issue_first(call, &set);
    make_event(instruction, ISA_WAIT_FLAG, source, target, BORROWED_ID);
    return true;
}

#define PIPE(name_) ISA_ENUM(name_, "pipe_t", UINT32_MAX)

// Ids arrive whole, since a bad one is a `flag` finding.
static const isa_parameter event[] = {PIPE("pipe"), PIPE("tpipe"), ISA_UINT("id", 64), ISA_END};
static const isa_parameter cross[] = {PIPE("pipe"), ISA_UINT("flag_id", 64), ISA_END};
static const isa_parameter fence[] = {ISA_UINT("id", 64), ISA_END};
static const isa_parameter one_pipe[] = {PIPE("pipe"), ISA_END};
static const isa_parameter scope[] = {ISA_ENUM("arg", "mem_dsb_t", 3), ISA_END};
static const isa_parameter arrival[] = {PIPE("pipe"), ISA_UINT("flag_id", 4), ISA_LIMITED("the mode", 2, 0, 2),
                                        ISA_END};
static const isa_parameter hardware_flag[] = {
    PIPE("pipe"), PIPE("tpipe"), ISA_UINT("id", 64), ISA_ENUM("memory", "mem_t", 5), ISA_BOOL("is_virtual"), ISA_END};
static const isa_unpacking arrival_word = {arrival, unpack_arrival};
static const isa_unpacking id_alone = {cross, unpack_wait};

static const isa_kind sets = ISA_SET_FLAG, waits = ISA_WAIT_FLAG;
static const isa_pipe mte2 = ISA_PIPE_MTE2, mte3 = ISA_PIPE_MTE3;
static const isa_cross_mode all_cores = ISA_CROSS_ALL_CORES, sub_blocks = ISA_CROSS_SUB_BLOCKS,
                            cube_vector = ISA_CROSS_CUBE_VECTOR;

static const isa_form forms[] = {
    SYSTEM_CALLS("asc_sync_notify", "set_flag", "SET_FLAG", ISA_ANY_CORE, event, .decode = decode_event,
                 .variant = &sets),
    SYSTEM_CALLS("asc_sync_wait", "wait_flag", "WAIT_FLAG", ISA_ANY_CORE, event, .decode = decode_event,
                 .variant = &waits),
    SYSTEM_CALLS("asc_sync_pipe", "pipe_barrier", "BAR", ISA_ANY_CORE, one_pipe, .decode = decode_barrier),
    SYSTEM_CALL("asc_sync", "BAR", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .decode = decode_barrier_all),
    SYSTEM_CALL("asc_sync_vec", "BAR", ISA_ANY_CORE, SYSTEM_NO_PARAMETERS, .decode = decode_barrier_all),
    SYSTEM_CALL("asc_sync_mte2", "BAR", ISA_AIV, fence, .decode = decode_copy_fence, .variant = &mte2),
    SYSTEM_CALL("asc_sync_mte3", "BAR", ISA_AIV, fence, .decode = decode_copy_fence, .variant = &mte3),
    SYSTEM_CALLS("asc_sync_data_barrier", "dsb", "DSB", ISA_ANY_CORE, scope, .decode = decode_data_barrier),
    SYSTEM_CALL("asc_sync_inter_arrive", "SET_CROSS_CORE", ISA_ANY_CORE, cross, .decode = decode_arrive,
                .variant = &all_cores),
    SYSTEM_CALL("asc_sync_inter_wait", "WAIT_FLAG_DEV", ISA_ANY_CORE, cross, .decode = decode_cross_wait,
                .variant = &all_cores),
    SYSTEM_CALL("asc_sync_subblock_arrive", "SET_CROSS_CORE", ISA_AIV, cross, .decode = decode_arrive,
                .variant = &sub_blocks),
    SYSTEM_CALL("asc_sync_subblock_wait", "WAIT_FLAG_DEV", ISA_AIV, cross, .decode = decode_cross_wait,
                .variant = &sub_blocks),
    SYSTEM_CALL("asc_sync_block_arrive", "SET_CROSS_CORE", ISA_ANY_CORE, cross, .decode = decode_arrive,
                .variant = &cube_vector),
    SYSTEM_CALL("asc_sync_block_wait", "WAIT_FLAG_DEV", ISA_ANY_CORE, cross, .decode = decode_cross_wait,
                .variant = &cube_vector),
    SYSTEM_CALL("ffts_cross_core_sync", "SET_CROSS_CORE", ISA_ANY_CORE,
                SYSTEM_PARAMETERS(PIPE("pipe"), ISA_UINT("config", 64)), .decode = decode_arrive,
                .unpacking = &arrival_word),
    SYSTEM_CALL("wait_flag_dev", "WAIT_FLAG_DEV", ISA_ANY_CORE, fence, .decode = decode_cross_wait,
                .unpacking = &id_alone, .variant = &cube_vector),
    SYSTEM_CALL("hset_flag", "HSET_FLAG", ISA_AIC, hardware_flag, .decode = decode_hardware_flag, .variant = &sets),
    SYSTEM_CALL("hwait_flag", "HWAIT_FLAG", ISA_AIC, hardware_flag, .decode = decode_hardware_flag, .variant = &waits),
};

const isa_family isa_sync_family = ISA_FAMILY(forms);
