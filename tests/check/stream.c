#include "tests/check/stream.h"

enum { CORES_OF_BLOCK = 3 }; // a cube core, then two vector cores

static const isa_pipe pipes[] = {ISA_PIPE_S, ISA_PIPE_V, ISA_PIPE_MTE2, ISA_PIPE_MTE3};

typedef struct {
    stream *made;
    GRand *random;
    GArray *owed; // the waits of flags that have been set, oldest first
    int cross_ids;
    GArray *calls; // the steps that the work repeats, if any
} generator;

static int below(generator *maker, int end)
{
    return g_rand_int_range(maker->random, 0, end);
}

static void append(generator *maker, stream_step step)
{
    g_assert(maker->made->step_count < STREAM_MAX_STEPS);
    maker->made->steps[maker->made->step_count++] = step;
}

static stream_access random_access(generator *maker, isa_memory memory, bool write, bool is_scalar)
{
    if (is_scalar) {
        return (stream_access){memory, write, 4 * below(maker, STREAM_MEMORY_BYTES / 4), 4, 1, 0};
    }
    stream_access access = {memory, write, 0, 1 + below(maker, 48), 1 + below(maker, 3), 32 * (1 + below(maker, 4))};
    int span_bytes = (int)((access.rows - 1) * access.stride_bytes + access.run_bytes);
    access.first_byte = below(maker, STREAM_MEMORY_BYTES - span_bytes + 1) / 16 * 16;
    return access;
}

static stream_step random_work(generator *maker)
{
    stream_step step = {.kind = ISA_DATA, .pipe = pipes[below(maker, 4)], .sync = NO_SYNC};
    if (step.pipe == ISA_PIPE_S) {
        bool write = below(maker, 2);
        step.kind = write ? ISA_SCALAR_STORE : ISA_SCALAR_LOAD;
        step.accesses[step.access_count++] = random_access(maker, below(maker, 3) ? ISA_UB : ISA_GM, write, true);
    } else {
        isa_memory source = step.pipe == ISA_PIPE_MTE2 ? ISA_GM : ISA_UB;
        isa_memory target = step.pipe == ISA_PIPE_MTE3 ? ISA_GM : ISA_UB;
        step.accesses[step.access_count++] = random_access(maker, source, false, false);
        step.accesses[step.access_count++] = random_access(maker, target, true, false);
        step.is_atomic = target == ISA_GM && below(maker, 3) == 0;
    }
    return step;
}

static void add_work(generator *maker, int program)
{
    stream_step step;
    if (maker->calls->len > 0) {
        step = g_array_index(maker->calls, stream_step, below(maker, (int)maker->calls->len));
    } else {
        step = random_work(maker);
    }
    step.program = program;
    append(maker, step);
}

// The checker repeats its work only on defined bytes on the chip. So all of UB is written first, and most calls stay
// within it.
static void prepare_loop(generator *maker, int call_count)
{
    for (int program = 0; program < maker->made->program_count; program++) {
        stream_access whole = {ISA_UB, true, 0, STREAM_MEMORY_BYTES, 1, 0};
        append(maker, (stream_step){program, .kind = ISA_DATA, ISA_PIPE_V, .sync = NO_SYNC, {whole}, 1});
        append(maker, (stream_step){program, .kind = ISA_BARRIER_ALL, ISA_PIPE_S, .sync = maker->made->sync_count++});
    }
    for (int i = 0; i < call_count; i++) {
        stream_step call = random_work(maker);
        if (call.kind == ISA_DATA && i > 0) {
            call.accesses[0].memory = call.accesses[1].memory = ISA_UB;
            call.is_atomic = false;
        }
        call.repeat = i + 1;
        g_array_append_val(maker->calls, call);
    }
}

static void add_flag(generator *maker, int program)
{
    int source = below(maker, 4);
    isa_sync flag = {.source = pipes[source], .target = pipes[(source + 1 + below(maker, 3)) % 4]};
    flag.id = below(maker, 2);
    stream_step step = {program, .kind = ISA_SET_FLAG, flag.source, flag, maker->made->sync_count++};
    append(maker, step);
    step.kind = ISA_WAIT_FLAG;
    step.pipe = flag.target;
    g_array_append_val(maker->owed, step);
}

static void add_barrier(generator *maker, int program)
{
    stream_step step = {program, .kind = ISA_BARRIER, pipes[below(maker, 4)], .sync = NO_SYNC};
    if (step.pipe == ISA_PIPE_S) {
        step.kind = below(maker, 2) ? ISA_BARRIER_ALL : ISA_DATA_BARRIER;
    }
    if (step.kind != ISA_DATA_BARRIER) {
        step.sync = maker->made->sync_count++;
    }
    append(maker, step);
}

static void add_cross_flag(generator *maker, int sender)
{
    bool from_cube = sender % CORES_OF_BLOCK == 0;
    isa_cross_mode mode = below(maker, 3);
    mode = from_cube && mode == ISA_CROSS_SUB_BLOCKS ? ISA_CROSS_ALL_CORES : mode;
    stream_step step = {.operands = {.id = maker->cross_ids++, .mode = mode}, .sync = maker->made->sync_count++};
    for (step.program = 0; step.program < maker->made->program_count; step.program++) {
        bool same_kind = (step.program % CORES_OF_BLOCK == 0) == from_cube;
        if (mode != ISA_CROSS_ALL_CORES && step.program / CORES_OF_BLOCK != sender / CORES_OF_BLOCK) {
            continue;
        }
        if (same_kind) {
            step.kind = ISA_CROSS_ARRIVE;
            step.pipe = step.operands.source = pipes[below(maker, 4)];
            append(maker, step);
        }
        if (same_kind != (mode == ISA_CROSS_CUBE_VECTOR)) {
            stream_step wait = {step.program, .kind = ISA_CROSS_WAIT, ISA_PIPE_S, step.operands, step.sync};
            g_array_append_val(maker->owed, wait);
        }
    }
}

static void add_owed_wait(generator *maker)
{
    append(maker, g_array_index(maker->owed, stream_step, 0));
    g_array_remove_index(maker->owed, 0);
}

// Issuing a pipe's step earlier than another pipe's cannot deadlock, unless that one is a full barrier.
static void place_in_program(generator *maker, int program)
{
    stream_step *placed[STREAM_MAX_STEPS];
    int count = 0;
    for (stream_step *step = maker->made->steps; step < maker->made->steps + maker->made->step_count; step++) {
        if (step->program != program) {
            continue;
        }
        int at = count++;
        for (int reach = step->pipe != ISA_PIPE_S && below(maker, 4) ? below(maker, 24) : 0;
             reach > 0 && at > 0 && placed[at - 1]->pipe != step->pipe && placed[at - 1]->kind != ISA_BARRIER_ALL;
             reach--, at--) {
            placed[at] = placed[at - 1];
        }
        placed[at] = step;
    }
    for (int position = 0; position < count; position++) {
        placed[position]->position = position;
    }
}

void stream_generate(stream *made, GRand *random, stream_launch launch, int length, int call_count)
{
    static const int program_counts[] = {
        [ONE_CORE] = 1, [FOUR_BLOCKS_ON_TWO_CORES] = 4, [ONE_MIXED_BLOCK] = 3, [TWO_MIXED_BLOCKS] = 6};
    made->launch = launch;
    made->program_count = program_counts[launch];
    made->step_count = made->sync_count = 0;
    g_autoptr(GArray) owed = g_array_new(false, false, sizeof(stream_step));
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(stream_step));
    generator maker = {.made = made, .random = random, .owed = owed, .calls = calls};
    if (call_count > 0) {
        prepare_loop(&maker, call_count);
    }
    while (made->step_count < length) {
        int program = below(&maker, made->program_count);
        int choice = below(&maker, 20);
        if (owed->len > 0 && below(&maker, 2)) {
            add_owed_wait(&maker);
        } else if (choice < 10) {
            add_work(&maker, program);
        } else if (choice < 12) {
            add_barrier(&maker, program);
        } else if (choice < 15 && launch >= ONE_MIXED_BLOCK && maker.cross_ids < ISA_CROSS_CORE_IDS) {
            add_cross_flag(&maker, program);
        } else {
            add_flag(&maker, program);
        }
    }
    while (owed->len > 0) {
        add_owed_wait(&maker);
    }
    for (int program = 0; program < made->program_count; program++) {
        place_in_program(&maker, program);
    }
}
