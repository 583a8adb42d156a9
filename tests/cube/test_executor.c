// The executor on several threads, against the same stream of instructions run in order.
#include "sim/values/executor.h"
#include "sim/values/gm_reach.h"
#include "tests/cube/model.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

enum { CORES = 7, TENSORS = 3, TENSOR_BYTES = 4096, BIG_BYTES = 1 << 20 };

typedef struct {
    uint8_t tensors[TENSORS][TENSOR_BYTES];
    uint8_t local[CORES];
    uint64_t seen; // by the submitting thread, in its plain accesses
} machine;

static size_t byte_of(const isa_box *box, size_t index)
{
    size_t run = index / box->run_bytes;
    return box->offset_bytes + index % box->run_bytes + run % box->count[0] * box->stride_bytes[0] +
           run / box->count[0] * box->stride_bytes[1];
}

static size_t size_of(const isa_box *box)
{
    return box->run_bytes * box->count[0] * box->count[1];
}

// Stirs a box of GM into the core's state, and for a write the state back into the box, so that any reordering shows.
static void stir(const isa_instruction *instruction, const isa_context *context)
{
    const isa_box *box = (const void *)instruction->detail;
    uint8_t *local = instruction->operands[1].data;
    for (size_t i = 0; i < size_of(box); i++) {
        uint8_t *byte = instruction->operands[0].data + byte_of(box, i);
        *local = *local * 5 + *byte + 1;
        context->results->compare_mask[0] = context->results->compare_mask[0] * 31 + *local;
        if (box->write) {
            *byte = *byte * 3 + *local;
        }
    }
}

static isa_box random_box(GRand *random)
{
    static const uint64_t strides[] = {64, 64, 64, 128, 48, 0};
    isa_box box = {.offset_bytes = g_rand_int_range(random, 0, 1024), .count = {1, 1, 1}};
    box.run_bytes = g_rand_int_range(random, 1, 24);
    box.write = g_rand_int_range(random, 0, 3) == 0;
    for (int d = 0; d < 2; d++) {
        box.count[d] = g_rand_int_range(random, 1, d ? 3 : 7);
        box.stride_bytes[d] = strides[g_rand_int_range(random, 0, G_N_ELEMENTS(strides))];
    }
    return box;
}

static void touch(machine *state, value_executor *executor, GRand *random, int core, int tensor)
{
    enum { READS_GM, WRITES_GM, WRITES_OWN_MEMORY, CHOICE_COUNT };
    int choice = g_rand_int_range(random, 0, CHOICE_COUNT);
    uint8_t *byte = &state->tensors[tensor][g_rand_int_range(random, 0, 1024)];
    if (executor && choice == WRITES_OWN_MEMORY) {
        executor_wait_core(executor, core);
    } else if (executor) {
        executor_wait_tensor(executor, tensor, choice == WRITES_GM);
    }
    state->seen *= 131;
    if (choice == WRITES_OWN_MEMORY) {
        state->seen += state->local[core]++;
    } else {
        state->seen += choice == WRITES_GM ? (*byte)++ : *byte;
    }
}

// With no threads the stream runs without an executor.
static machine *run_stream(uint32_t seed, int threads)
{
    static const isa_behaviour behaviour = {.execute = stir};
    static const uint64_t sizes_bytes[] = {1, 1, BIG_BYTES / 64, BIG_BYTES / 64, BIG_BYTES / 64, BIG_BYTES / 4};
    machine *state = g_new0(machine, 1);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autofree isa_footprint *footprint = g_new(isa_footprint, 1);
    value_executor *executor = threads ? executor_create(threads, CORES, TENSORS) : NULL;
    isa_vector_results results[CORES] = {0};
    for (int step = 0, core = 0; step < 12000; step++) {
        core = g_rand_int_range(random, 0, seed % 2 ? 400 : 2) ? core : g_rand_int_range(random, 0, CORES);
        int tensor = g_rand_int_range(random, 0, TENSORS);
        uint64_t address = g_rand_int_range(random, 0, 1024);
        footprint->box_count = 1;
        footprint->boxes[0] = random_box(random);
        isa_instruction instruction = {
            .behaviour = &behaviour,
            .pipe = core % 2 ? ISA_PIPE_M : ISA_PIPE_MTE2,
            .work.bytes = sizes_bytes[g_rand_int_range(random, 0, G_N_ELEMENTS(sizes_bytes))],
            .operand_count = 2,
            .operands = {
                {.memory = ISA_GM, .region = tensor, .address = address, .data = state->tensors[tensor] + address},
                {.memory = ISA_UB, .data = &state->local[core]}}};
        memcpy(instruction.detail, &footprint->boxes[0], sizeof(isa_box));
        if (executor) {
            executor_submit(executor, core, &instruction, footprint);
        } else {
            stir(&instruction, &(isa_context){.results = &results[core]});
        }
        if (g_rand_int_range(random, 0, 500) == 0) {
            touch(state, executor, random, core, tensor);
        }
    }
    if (executor) {
        executor_wait_all(executor);
    }
    for (int core = 0; core < CORES; core++) {
        state->seen =
            state->seen * 131 + (executor ? executor_results(executor, core) : &results[core])->compare_mask[0];
    }
    executor_destroy(executor);
    return state;
}

Test(executor, gives_the_bytes_of_serial_order_on_any_number_of_threads)
{
    for (uint32_t seed = 0; seed < 4; seed++) {
        g_autofree machine *serial = run_stream(seed, 0);
        for (int threads = 1; threads <= 8; threads *= 2) {
            g_autofree machine *threaded = run_stream(seed, threads);
            cr_assert_eq(threaded->seen, serial->seen, "seed %u on %d threads", seed, threads);
            cr_assert_eq(memcmp(threaded->tensors, serial->tensors, sizeof serial->tensors), 0);
        }
    }
}

Test(executor, reaches_that_share_a_byte_always_meet)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int apart = 0;
    for (int round = 0; round < 20000; round++) {
        isa_box a = random_box(random), b = random_box(random);
        gm_reach first = gm_reach_of_box(&a, 100), second = gm_reach_of_box(&b, 100);
        if (gm_reaches_meet(&first, &second)) {
            continue;
        }
        apart += first.start < second.end && second.start < first.end;
        bool touched[TENSOR_BYTES] = {0};
        for (size_t i = 0; i < size_of(&a); i++) {
            touched[byte_of(&a, i)] = true;
        }
        for (size_t i = 0; i < size_of(&b); i++) {
            if (touched[byte_of(&b, i)]) {
                cr_assert_fail("round %d", round);
            }
        }
    }
    cr_assert_gt(apart, 100, "tiles side by side are told apart");
}

typedef struct {
    atomic_int arrived, with_signals_blocked;
} meeting;

// Returns only once another thread is here too.
static void meet(const isa_instruction *instruction, const isa_context *context)
{
    (void)context;
    meeting *place = (void *)instruction->operands[1].data;
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, NULL, &blocked);
    place->with_signals_blocked += sigismember(&blocked, SIGINT) && sigismember(&blocked, SIGALRM);
    for (place->arrived++; place->arrived < 2;) {
        g_usleep(100);
    }
}

static void count(const isa_instruction *instruction, const isa_context *context)
{
    (void)instruction;
    context->results->compare_mask[0]++;
}

Test(executor, cores_that_write_neighbouring_tiles_run_at_the_same_time)
{
    static const isa_behaviour counting = {.execute = count}, meeting_behaviour = {.execute = meet};
    g_autofree isa_footprint *footprint = g_new0(isa_footprint, 1);
    value_executor *executor = executor_create(2, 2, 1);
    executor_submit(executor, 0, &(isa_instruction){.behaviour = &counting, .work.bytes = 100 * BIG_BYTES}, footprint);
    cr_assert_eq(executor_results(executor, 0)->compare_mask[0], 1, "no thread starts before there has been work");

    meeting place = {0};
    for (int core = 0; core < 2; core++) {
        footprint->box_count = 0;
        isa_footprint_add_rows(footprint, 0, true, core * 512, 512, 128, 4096);
        executor_submit(executor, core,
                        &(isa_instruction){.behaviour = &meeting_behaviour,
                                           .work.bytes = BIG_BYTES,
                                           .operands = {{.memory = ISA_GM}, {.data = (void *)&place}}},
                        footprint);
    }
    executor_destroy(executor);
    cr_assert_eq(place.arrived, 2);
    cr_assert_eq(place.with_signals_blocked, 1, "the worker blocks signals, and the submitting thread does not");
}

// Notes the rows that it is offered, and fetches them all.
static void look_ahead(const isa_instruction *instruction, const isa_context *context)
{
    isa_read_ahead *offered = (void *)instruction->operands[1].data;
    *offered = *context->ahead;
    isa_fetch_ahead(context->ahead, SIZE_MAX);
}

Test(executor, a_long_instruction_is_offered_the_next_load_that_is_not_fetched)
{
    static const isa_behaviour counting = {.execute = count}, looking = {.execute = look_ahead};
    static uint8_t tensor[TENSOR_BYTES];
    g_autofree isa_footprint *footprint = g_new0(isa_footprint, 1);
    value_executor *executor = executor_create(1, 1, 1);
    executor_submit(executor, 0, &(isa_instruction){.behaviour = &counting, .work.bytes = 100 * BIG_BYTES}, footprint);

    isa_read_ahead offered[3];
    for (int i = 0; i < 3; i++) {
        executor_submit(executor, 0,
                        &(isa_instruction){.behaviour = &looking,
                                           .pipe = ISA_PIPE_M,
                                           .work.bytes = BIG_BYTES,
                                           .operands[1].data = (void *)&offered[i]},
                        footprint);
    }
    for (int load = 0; load < 2; load++) {
        footprint->box_count = 0;
        isa_footprint_add_rows(footprint, 0, false, 1024 * load, 100, 3 + load, 256);
        executor_submit(executor, 0,
                        &(isa_instruction){.behaviour = &counting, .operands = {{.memory = ISA_GM, .data = tensor}}},
                        footprint);
    }
    executor_destroy(executor);
    for (int load = 0; load < 2; load++) {
        cr_assert_eq(offered[load].row, tensor + 1024 * load);
        cr_assert_eq(offered[load].rows_left, 3U + load);
        cr_assert_eq(offered[load].row_bytes, 100);
        cr_assert_eq(offered[load].pitch_bytes, 256);
    }
    cr_assert_eq(offered[2].rows_left, 0);
}

Test(executor, on_one_thread_a_vector_core_is_always_up_to_date)
{
    static const isa_behaviour counting = {.execute = count};
    g_autofree isa_footprint *footprint = g_new0(isa_footprint, 1);
    value_executor *executor = executor_create(1, 1, 1);
    for (int issued = 1; issued <= 3; issued++) {
        executor_submit(
            executor, 0,
            &(isa_instruction){.behaviour = &counting, .pipe = ISA_PIPE_MTE2, .work.bytes = 100 * BIG_BYTES},
            footprint);
        cr_assert_eq(executor_results(executor, 0)->compare_mask[0], issued);
    }
    executor_destroy(executor);
}
