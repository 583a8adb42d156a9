#include "aicsim/messages.h"
#include "aicsim/queue.h"
#include "aicsim/vendor_code.h"
#include "sim/compile/shim/shim.h"

__attribute__((visibility("default"))) aicsim_runtime aicsim_shim_runtime;

// In a core's code, aicsim-lower puts this in the place of each aicsim_call.
uint64_t aicsim_packed_call(uint32_t code, uint64_t *arguments, int argument_count)
{
    return aicsim_shim_runtime.call(CALLER, code, arguments, argument_count);
}

// So this is left only in host code, whose runtime refuses it, and in `clock`, whose call has no arguments.
uint64_t aicsim_call(uint32_t code, ...)
{
    uint64_t no_arguments[1] = {0};
    return aicsim_shim_runtime.call(CALLER, code, no_arguments, 0);
}

uint64_t aicsim_read_builtin(aicsim_builtin which)
{
    return aicsim_shim_runtime.builtin(which);
}

void *aicsim_array(const void *declaration, int memory, const char *name, uint64_t size_bytes)
{
    return aicsim_shim_runtime.array(CALLER, declaration, memory, name, size_bytes);
}

// Every `extern __ubuf__` array is the same memory.
void *aicsim_dynamic_array(const char *name)
{
    static char declaration;
    uint64_t size_bytes = aicsim_shim_runtime.builtin(AICSIM_BUILTIN_DYNAMIC_UB_BYTES);
    return aicsim_shim_runtime.array(CALLER, &declaration, AICSIM_UB, name, size_bytes);
}

void *aicsim_buffer(aicsim_memory memory, const char *name, uint64_t offset_bytes, uint64_t size_bytes)
{
    return aicsim_shim_runtime.buffer(CALLER, memory, name, offset_bytes, size_bytes);
}

void aicsim_scalar_cycles(uint32_t cycles)
{
    aicsim_shim_runtime.scalar_cycles(CALLER, cycles);
}

void aicsim_begin_vendor_code(void)
{
    aicsim_shim_runtime.begin_vendor_code();
}

void aicsim_end_vendor_code(void)
{
    aicsim_shim_runtime.end_vendor_code();
}

void aicsim_vendor_step(aicsim_step step)
{
    aicsim_shim_runtime.vendor_step(CALLER, step);
}

void aicsim_note_slot(aicsim_slot_step step, uint64_t pointer, bool is_vendor_call)
{
    aicsim_shim_runtime.note_slot(CALLER, step, pointer, is_vendor_call);
}

void aicsim_note_misuse(aicsim_queue_misuse misuse, uint64_t pointer)
{
    aicsim_shim_runtime.note_misuse(CALLER, misuse, pointer);
}

void aicsim_set_l2_bypass(const void *gm_pointer, bool bypasses)
{
    aicsim_shim_runtime.set_l2_bypass(gm_pointer, bypasses);
}

int aicsim_vector_cores(void)
{
    return (int)aicsim_shim_runtime.builtin(AICSIM_BUILTIN_VECTOR_CORES);
}

void aicsim_post(const void *body, uint32_t size_bytes)
{
    aicsim_shim_runtime.post(CALLER, body, size_bytes);
}

int aicsim_receive(int sub_block, void *body)
{
    return aicsim_shim_runtime.receive(CALLER, sub_block, body);
}

void aicsim_reply(pipe_t pipe, int sub_block, int channel)
{
    aicsim_shim_runtime.reply(CALLER, pipe, sub_block, channel);
}

void aicsim_await_reply(int channel)
{
    aicsim_shim_runtime.await_reply(CALLER, channel);
}

uint32_t aicsim_site(void)
{
    return aicsim_shim_runtime.site(CALLER);
}

uint32_t aicsim_act_for(uint32_t site)
{
    return aicsim_shim_runtime.act_for(site);
}

const char *aicsim_judge_tiling(const void *given, const void *used, const void *config)
{
    return aicsim_shim_runtime.judge_tiling(given, used, config);
}
