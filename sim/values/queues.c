// Appending takes no lock. The lock guards only which thread has claimed a queue, and changes hands once for a batch.
#include "sim/values/queues.h"

#include <glib.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

enum {
    QUEUE_LENGTH = 256,
    READ_AHEAD_TASKS = 16, // what is fetched much sooner leaves the host's cache again
};

typedef struct {
    prerequisites first;
    isa_read_ahead load;
    isa_instruction instruction;
} task;

typedef struct {
    _Alignas(ISA_HOST_LINE_BYTES) _Atomic uint64_t appended;
    task *tasks; // a ring, allocated at first use
    uint8_t *sparse_indices;

    _Alignas(ISA_HOST_LINE_BYTES) _Atomic uint64_t finished;
    bool claimed;
    isa_vector_results results;
} queue;

struct core_queues {
    queue *cores;
    int core_count;
    isa_context owner_context;
    uint8_t *sparse_indices;

    GPtrArray *workers;
    GMutex lock;
    GCond work_ready, batch_done;
    bool stopping;
};

static isa_context context_create(isa_simd_level simd)
{
    return (isa_context){.simd = simd, .scratch = g_aligned_alloc(1, ISA_SCRATCH_BYTES, ISA_HOST_LINE_BYTES)};
}

core_queues *queues_create(int core_count)
{
    core_queues *queues = g_new0(core_queues, 1);
    queues->cores = g_aligned_alloc0(core_count, sizeof(queue), ISA_HOST_LINE_BYTES);
    queues->core_count = core_count;
    queues->owner_context = context_create(isa_best_simd_level());
    queues->sparse_indices = g_malloc0_n(core_count, ISA_SPARSE_INDEX_BYTES);
    for (int core = 0; core < core_count; core++) {
        queues->cores[core].sparse_indices = queues->sparse_indices + (size_t)core * ISA_SPARSE_INDEX_BYTES;
    }
    queues->workers = g_ptr_array_new();
    g_mutex_init(&queues->lock);
    g_cond_init(&queues->work_ready);
    g_cond_init(&queues->batch_done);
    return queues;
}

void queues_destroy(core_queues *queues)
{
    for (int core = 0; core < queues->core_count; core++) {
        queues_wait(queues, queues_last(queues, core));
    }
    g_mutex_lock(&queues->lock);
    queues->stopping = true;
    g_cond_broadcast(&queues->work_ready);
    g_mutex_unlock(&queues->lock);
    for (guint worker = 0; worker < queues->workers->len; worker++) {
        g_thread_join(queues->workers->pdata[worker]);
    }
    for (int core = 0; core < queues->core_count; core++) {
        g_free(queues->cores[core].tasks);
    }
    g_cond_clear(&queues->batch_done);
    g_cond_clear(&queues->work_ready);
    g_mutex_clear(&queues->lock);
    g_ptr_array_unref(queues->workers);
    g_free(queues->sparse_indices);
    g_aligned_free(queues->owner_context.scratch);
    g_aligned_free(queues->cores);
    g_free(queues);
}

ticket queues_last(const core_queues *queues, int core)
{
    return (ticket){core, atomic_load_explicit(&queues->cores[core].appended, memory_order_acquire)};
}

bool queues_finished(const core_queues *queues, ticket wanted)
{
    return atomic_load_explicit(&queues->cores[wanted.core].finished, memory_order_acquire) >= wanted.number;
}

static void run(queue *core, const isa_instruction *instruction, isa_context *context, isa_read_ahead *ahead)
{
    context->ahead = ahead;
    context->results = &core->results;
    context->sparse_indices = core->sparse_indices;
    instruction->behaviour->execute(instruction, context);
}

void queues_run_now(core_queues *queues, int core, const isa_instruction *instruction)
{
    run(&queues->cores[core], instruction, &queues->owner_context, NULL);
}

static bool is_ready(const core_queues *queues, const task *next)
{
    for (int i = 0; i < next->first.count; i++) {
        if (!queues_finished(queues, next->first.tickets[i])) {
            return false;
        }
    }
    return true;
}

// How many instructions wait in a queue that could be claimed and started now. Needs the lock.
static uint64_t claimable_length(const core_queues *queues, int index)
{
    const queue *core = &queues->cores[index];
    if (core->claimed) {
        return 0;
    }
    uint64_t finished = atomic_load_explicit(&core->finished, memory_order_relaxed);
    uint64_t length = queues_last(queues, index).number - finished;
    return length > 0 && is_ready(queues, &core->tasks[finished % QUEUE_LENGTH]) ? length : 0;
}

// The longest queue makes the longest batch, which keeps one core's memories in the host's cache. -1 if none.
static int longest_claimable(const core_queues *queues)
{
    int best = -1;
    uint64_t best_length = 0;
    for (int core = 0; core < queues->core_count; core++) {
        uint64_t length = claimable_length(queues, core);
        if (length > best_length) {
            best = core;
            best_length = length;
        }
    }
    return best;
}

// The load of a task that has yet to run, and how much of it is still to be fetched.
typedef struct {
    uint64_t task;
    isa_read_ahead load;
} lookout;

static void find_next_load(lookout *ahead, const queue *core, uint64_t running, uint64_t end)
{
    end = MIN(end, running + READ_AHEAD_TASKS);
    while (ahead->task + 1 < end && (ahead->task <= running || ahead->load.rows_left == 0)) {
        ahead->load = core->tasks[++ahead->task % QUEUE_LENGTH].load;
    }
}

// Runs what a claimable queue holds now, up to the first instruction that must wait. Drops the lock meanwhile.
static void run_batch(core_queues *queues, int index, isa_context *context)
{
    queue *core = &queues->cores[index];
    core->claimed = true;
    if (longest_claimable(queues) >= 0) {
        g_cond_signal(&queues->work_ready);
    }
    g_mutex_unlock(&queues->lock);

    uint64_t end = queues_last(queues, index).number;
    uint64_t finished = atomic_load_explicit(&core->finished, memory_order_relaxed);
    lookout ahead = {.task = finished};
    while (finished < end && is_ready(queues, &core->tasks[finished % QUEUE_LENGTH])) {
        find_next_load(&ahead, core, finished, end);
        run(core, &core->tasks[finished % QUEUE_LENGTH].instruction, context, &ahead.load);
        atomic_store_explicit(&core->finished, ++finished, memory_order_release);
    }

    g_mutex_lock(&queues->lock);
    core->claimed = false;
    g_cond_signal(&queues->batch_done);
}

static void *work(void *argument)
{
    core_queues *queues = argument;
    isa_context context = context_create(queues->owner_context.simd);
    g_mutex_lock(&queues->lock);
    while (!queues->stopping) {
        int core = longest_claimable(queues);
        if (core >= 0) {
            run_batch(queues, core, &context);
        } else {
            g_cond_wait(&queues->work_ready, &queues->lock);
        }
    }
    g_mutex_unlock(&queues->lock);
    g_aligned_free(context.scratch);
    return NULL;
}

void queues_start_workers(core_queues *queues, int count)
{
    // Threads inherit the mask. Timers and Ctrl-C must reach the thread that runs the kernel; faults cannot be sent on.
    sigset_t blocked;
    sigset_t previous;
    sigfillset(&blocked);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    for (size_t i = 0; i < G_N_ELEMENTS(faults); i++) {
        sigdelset(&blocked, faults[i]);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    for (int i = 0; i < count; i++) {
        GThread *worker = g_thread_try_new("aicsim-values", work, queues, NULL);
        if (worker) {
            g_ptr_array_add(queues->workers, worker);
        }
    }
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
}

void queues_wake_worker(core_queues *queues)
{
    g_mutex_lock(&queues->lock);
    g_cond_signal(&queues->work_ready);
    g_mutex_unlock(&queues->lock);
}

void queues_wait(core_queues *queues, ticket wanted)
{
    if (queues_finished(queues, wanted)) {
        return;
    }
    g_mutex_lock(&queues->lock);
    while (!queues_finished(queues, wanted)) {
        int core = claimable_length(queues, wanted.core) > 0 ? wanted.core : longest_claimable(queues);
        if (core >= 0) {
            run_batch(queues, core, &queues->owner_context);
        } else {
            g_cond_wait(&queues->batch_done, &queues->lock);
        }
    }
    g_mutex_unlock(&queues->lock);
}

ticket queues_append(core_queues *queues, int core, const isa_instruction *instruction, const prerequisites *first,
                     const isa_read_ahead *load)
{
    queue *line = &queues->cores[core];
    uint64_t appended = queues_last(queues, core).number;
    if (appended == 0) {
        line->tasks = g_new(task, QUEUE_LENGTH);
    } else if (appended >= QUEUE_LENGTH) {
        queues_wait(queues, (ticket){core, appended - QUEUE_LENGTH + 1});
    }
    task *last = &line->tasks[appended % QUEUE_LENGTH];
    last->first = *first;
    last->load = *load;
    last->instruction = *instruction;
    atomic_store_explicit(&line->appended, appended + 1, memory_order_release);
    return (ticket){core, appended + 1};
}

isa_vector_results *queues_results(core_queues *queues, int core)
{
    return &queues->cores[core].results;
}
