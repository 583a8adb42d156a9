#include "sim/values/executor.h"

#include <glib.h>

struct value_executor {
    isa_context context;
    isa_vector_results *results;
    uint8_t *sparse_indices;
};

value_executor *executor_create(int thread_count, int core_count, int tensor_count)
{
    (void)thread_count;
    (void)tensor_count;
    value_executor *executor = g_new0(value_executor, 1);
    executor->context.simd = isa_best_simd_level();
    executor->context.scratch = g_aligned_alloc(1, ISA_SCRATCH_BYTES, 64);
    executor->results = g_new0(isa_vector_results, core_count);
    executor->sparse_indices = g_malloc0_n(core_count, ISA_SPARSE_INDEX_BYTES);
    return executor;
}

void executor_destroy(value_executor *executor)
{
    if (!executor) {
        return;
    }
    g_aligned_free(executor->context.scratch);
    g_free(executor->results);
    g_free(executor->sparse_indices);
    g_free(executor);
}

void executor_submit(value_executor *executor, int core, const isa_instruction *instruction,
                     const isa_footprint *footprint)
{
    (void)footprint;
    executor->context.results = &executor->results[core];
    executor->context.sparse_indices = executor->sparse_indices + (size_t)core * ISA_SPARSE_INDEX_BYTES;
    instruction->behaviour->execute(instruction, &executor->context);
}

void executor_wait_core(value_executor *executor, int core)
{
    (void)executor;
    (void)core;
}

void executor_wait_tensor(value_executor *executor, int tensor, bool to_write)
{
    (void)executor;
    (void)tensor;
    (void)to_write;
}

void executor_wait_all(value_executor *executor)
{
    (void)executor;
}

isa_vector_results *executor_results(value_executor *executor, int core)
{
    return &executor->results[core];
}
