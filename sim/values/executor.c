// Decides whether an instruction runs at once or is queued, and what it must follow in GM. Queues pay on one thread
// too: the clock goes from core to core every few instructions, while a batch keeps one core in the host's cache.
#include "sim/values/executor.h"

#include "sim/values/gm_reach.h"
#include "sim/values/queues.h"

#include <glib.h>

// Effort is counted in bytes moved, or in the arithmetic that takes the host as long.
enum {
    FLOPS_PER_EFFORT = 8,
    EFFORT_TO_START_QUEUES = 8 << 20, // a run smaller than this is over before queues and threads would pay
    EFFORT_TO_WAKE_WORKER = 1 << 20,
    EFFORT_TO_HAND_OVER = 2 << 10, // less than this is done sooner than given to a worker
    EFFORT_TO_BATCH = 128 << 10,   // with no workers, less than this loses more in a queue than it gains in the cache
    LOG_LENGTH = 256,
};

typedef struct {
    gm_reach reach;
    ticket by;
} gm_access;

// The queued reads, or writes, of one tensor: a ring from `oldest` up to `end`.
typedef struct {
    gm_access *accesses;
    uint64_t oldest, end;
} queued_log;

typedef struct {
    queued_log reads, writes;
} tensor_log;

struct value_executor {
    core_queues *queues;
    int core_count, tensor_count, worker_count;
    tensor_log *tensors;
    bool started;
    uint64_t effort; // since the queues were started, or a worker was last woken
};

value_executor *executor_create(int thread_count, int core_count, int tensor_count)
{
    value_executor *executor = g_new(value_executor, 1);
    *executor = (value_executor){.queues = queues_create(core_count),
                                 .core_count = core_count,
                                 .tensor_count = tensor_count,
                                 .worker_count = MIN(thread_count - 1, core_count),
                                 .tensors = g_new0(tensor_log, tensor_count)};
    return executor;
}

void executor_destroy(value_executor *executor)
{
    if (!executor) {
        return;
    }
    queues_destroy(executor->queues);
    for (int tensor = 0; tensor < executor->tensor_count; tensor++) {
        g_free(executor->tensors[tensor].reads.accesses);
        g_free(executor->tensors[tensor].writes.accesses);
    }
    g_free(executor->tensors);
    g_free(executor);
}

static void wait_until_log_holds(value_executor *executor, queued_log *log, uint64_t length)
{
    for (; log->end - log->oldest > length; log->oldest++) {
        queues_wait(executor->queues, log->accesses[log->oldest % LOG_LENGTH].by);
    }
}

static void log_access(value_executor *executor, queued_log *log, gm_access access)
{
    if (!log->accesses) {
        log->accesses = g_new(gm_access, LOG_LENGTH);
    }
    wait_until_log_holds(executor, log, LOG_LENGTH - 1);
    log->accesses[log->end++ % LOG_LENGTH] = access;
}

static void require(value_executor *executor, prerequisites *first, ticket needed)
{
    for (int i = 0; i < first->count; i++) {
        if (first->tickets[i].core == needed.core) {
            first->tickets[i].number = MAX(first->tickets[i].number, needed.number);
            return;
        }
    }
    if (first->count < QUEUES_MAX_PREREQUISITES) {
        first->tickets[first->count++] = needed;
    } else {
        queues_wait(executor->queues, needed);
    }
}

static void find_conflicts(value_executor *executor, queued_log *log, int core, const gm_reach *reach,
                           prerequisites *first)
{
    while (log->oldest < log->end && queues_finished(executor->queues, log->accesses[log->oldest % LOG_LENGTH].by)) {
        log->oldest++;
    }
    for (uint64_t i = log->oldest; i < log->end; i++) {
        const gm_access *earlier = &log->accesses[i % LOG_LENGTH];
        if (earlier->by.core != core && gm_reaches_meet(&earlier->reach, reach) &&
            !queues_finished(executor->queues, earlier->by)) {
            require(executor, first, earlier->by);
        }
    }
}

// NULL for a box on the chip.
static tensor_log *tensor_of(value_executor *executor, const isa_instruction *instruction, const isa_box *box)
{
    const isa_operand *operand = &instruction->operands[box->operand];
    if (operand->memory != ISA_GM) {
        return NULL;
    }
    g_assert(operand->region >= 0 && operand->region < executor->tensor_count);
    return &executor->tensors[operand->region];
}

static isa_read_ahead rows_of(const isa_instruction *instruction, const isa_box *box)
{
    return (isa_read_ahead){.row = instruction->operands[box->operand].data + box->offset_bytes,
                            .rows_left = box->count[0],
                            .row_bytes = box->run_bytes,
                            .pitch_bytes = box->stride_bytes[0]};
}

// With no workers only a long product starts a batch. So UB is always up to date, which a debugger needs.
static bool is_worth_queueing(const value_executor *executor, isa_pipe pipe, uint64_t effort,
                              const prerequisites *first)
{
    if (executor->worker_count == 0) {
        return pipe == ISA_PIPE_M && effort >= EFFORT_TO_BATCH;
    }
    return effort >= EFFORT_TO_HAND_OVER || first->count > 0;
}

static void submit_to_queues(value_executor *executor, int core, const isa_instruction *instruction,
                             const isa_footprint *footprint, uint64_t effort)
{
    const isa_box *boxes_end = footprint->boxes + footprint->box_count;
    prerequisites first = {0};
    isa_read_ahead load = {0};
    for (const isa_box *box = footprint->boxes; box < boxes_end; box++) {
        tensor_log *tensor = tensor_of(executor, instruction, box);
        if (!tensor) {
            continue;
        }
        gm_reach reach = gm_reach_of_box(box, instruction->operands[box->operand].address);
        find_conflicts(executor, &tensor->writes, core, &reach, &first);
        if (box->write) {
            find_conflicts(executor, &tensor->reads, core, &reach, &first);
        } else {
            load = rows_of(instruction, box);
        }
    }
    if (!is_worth_queueing(executor, instruction->pipe, effort, &first) &&
        queues_finished(executor->queues, queues_last(executor->queues, core))) {
        for (int i = 0; i < first.count; i++) {
            queues_wait(executor->queues, first.tickets[i]);
        }
        queues_run_now(executor->queues, core, instruction);
        return;
    }
    ticket queued = queues_append(executor->queues, core, instruction, &first, &load);
    for (const isa_box *box = footprint->boxes; box < boxes_end; box++) {
        tensor_log *tensor = tensor_of(executor, instruction, box);
        if (tensor) {
            log_access(executor, box->write ? &tensor->writes : &tensor->reads,
                       (gm_access){gm_reach_of_box(box, instruction->operands[box->operand].address), queued});
        }
    }
    executor->effort += effort;
    if (executor->effort >= EFFORT_TO_WAKE_WORKER) {
        executor->effort = 0;
        queues_wake_worker(executor->queues);
    }
}

void executor_submit(value_executor *executor, int core, const isa_instruction *instruction,
                     const isa_footprint *footprint)
{
    uint64_t effort = instruction->work.bytes + instruction->work.flops / FLOPS_PER_EFFORT;
    if (executor->started) {
        submit_to_queues(executor, core, instruction, footprint, effort);
        return;
    }
    queues_run_now(executor->queues, core, instruction);
    executor->effort += effort;
    if (executor->effort >= EFFORT_TO_START_QUEUES) {
        executor->started = true;
        executor->effort = 0;
        queues_start_workers(executor->queues, executor->worker_count);
    }
}

void executor_wait_core(value_executor *executor, int core)
{
    if (executor->started) {
        queues_wait(executor->queues, queues_last(executor->queues, core));
    }
}

void executor_wait_tensor(value_executor *executor, int tensor, bool to_write)
{
    wait_until_log_holds(executor, &executor->tensors[tensor].writes, 0);
    if (to_write) {
        wait_until_log_holds(executor, &executor->tensors[tensor].reads, 0);
    }
}

void executor_wait_all(value_executor *executor)
{
    for (int core = 0; core < executor->core_count; core++) {
        executor_wait_core(executor, core);
    }
}

isa_vector_results *executor_results(value_executor *executor, int core)
{
    return queues_results(executor->queues, core);
}
