// Computes the values of instructions, on the calling thread or on workers. The bytes are the same either way.
#pragma once

#include "isa/table.h"

typedef struct value_executor value_executor;

// `thread_count` includes the caller.
value_executor *executor_create(int thread_count, int core_count, int tensor_count);
// Finishes what was submitted first.
void executor_destroy(value_executor *executor);

// Takes effect after all that was submitted for the same core, and after every earlier instruction of another core
// that it conflicts with in GM. The instruction's operands have their `data` and `region`, and it is copied.
void executor_submit(value_executor *executor, int core, const isa_instruction *instruction,
                     const isa_footprint *footprint);
// After these the caller may touch a core's memories and results, a GM tensor, or anything. They cost next to nothing
// when nothing is outstanding, because every scalar access calls one.
void executor_wait_core(value_executor *executor, int core);
void executor_wait_tensor(value_executor *executor, int tensor, bool to_write);
void executor_wait_all(value_executor *executor);

isa_vector_results *executor_results(value_executor *executor, int core);
