// What aicsim-lower makes scalar code call: before its loads and stores, and as its functions begin and end.
#include "sim/compile/shim/shim.h"

#include <stdbool.h>
#include <sys/param.h>

// The linker marks both ends of the module, and of its list of variables.
extern const char __ehdr_start[] __attribute__((visibility("hidden")));
extern const char _end[] __attribute__((visibility("hidden")));
extern const aicsim_variable __start_aicsim_variables[] __attribute__((visibility("hidden")));
extern const aicsim_variable __stop_aicsim_variables[] __attribute__((visibility("hidden")));

// So that there is a list.
__attribute__((used, section("aicsim_variables"), aligned(_Alignof(aicsim_variable)))) static aicsim_variable nothing;

__attribute__((visibility("default")))
const aicsim_variable *const aicsim_shim_variables[] = {__start_aicsim_variables, __stop_aicsim_variables};

aicsim_core_state *aicsim_core(void)
{
    static aicsim_core_state outside_launch;
    return aicsim_shim_runtime.core ? aicsim_shim_runtime.core() : &outside_launch;
}

static void report(const void *pc, const aicsim_problem_report *found)
{
    if (aicsim_shim_runtime.report_problem) {
        aicsim_shim_runtime.report_problem(pc, found);
    }
}

void aicsim_report_problem(aicsim_problem problem, const char *name, uint64_t size_bytes)
{
    report(CALLER, &(aicsim_problem_report){problem, name, .size_bytes = size_bytes});
}

int64_t aicsim_zero_divisor(void)
{
    report(CALLER, &(aicsim_problem_report){.problem = AICSIM_PROBLEM_ZERO_DIVISOR});
    return 1;
}

static void check_bounds(const void *pc, const char *name, uint64_t limit_bytes, uint64_t offset_bytes,
                         uint64_t size_bytes, bool is_write)
{
    if (size_bytes > 0 && (offset_bytes > limit_bytes || size_bytes > limit_bytes - offset_bytes)) {
        report(pc, &(aicsim_problem_report){is_write ? AICSIM_PROBLEM_WRITE_OUTSIDE : AICSIM_PROBLEM_READ_OUTSIDE, name,
                                            limit_bytes, (int64_t)offset_bytes, (int64_t)(offset_bytes + size_bytes)});
    }
}

void aicsim_check_local(const char *name, uint64_t limit_bytes, uint64_t offset_bytes, uint64_t size_bytes,
                        int is_write)
{
    check_bounds(CALLER, name, limit_bytes, offset_bytes, size_bytes, is_write);
}

void aicsim_guard_array(aicsim_local_array *record, const void *start, uint64_t size_bytes, const char *name)
{
    aicsim_core_state *core = aicsim_core();
    *record = (aicsim_local_array){core->arrays, start, size_bytes, name, core->guarded};
    uintptr_t begin = (uintptr_t)start - AICSIM_ARRAY_MARGIN_BYTES;
    uintptr_t end = (uintptr_t)start + size_bytes + AICSIM_ARRAY_MARGIN_BYTES;
    if (core->arrays) {
        begin = MIN(begin, core->guarded.start);
        end = MAX(end, core->guarded.start + core->guarded.size_bytes);
    }
    core->guarded = (aicsim_stack_span){begin, end - begin};
    core->arrays = record;
}

// That array, and those that were guarded after it.
void aicsim_release_arrays(const aicsim_local_array *first)
{
    aicsim_core_state *core = aicsim_core();
    core->arrays = first->earlier;
    core->guarded = first->guarded_earlier;
}

static void check_guarded_arrays(const void *pc, const void *address, uint64_t size_bytes, bool is_write)
{
    for (const aicsim_local_array *array = aicsim_core()->arrays; array; array = array->earlier) {
        uint64_t offset_bytes = (uintptr_t)address - (uintptr_t)array->start;
        if (offset_bytes + AICSIM_ARRAY_MARGIN_BYTES < array->size_bytes + 2 * (uint64_t)AICSIM_ARRAY_MARGIN_BYTES) {
            check_bounds(pc, array->name, array->size_bytes, offset_bytes, size_bytes, is_write);
        }
    }
}

static void note_shared_access(const void *pc, const void *address, uint64_t size_bytes, bool is_write)
{
    for (const aicsim_variable *next = __start_aicsim_variables; next != __stop_aicsim_variables; next++) {
        if ((uintptr_t)address - (uintptr_t)next->start < next->size_bytes && !next->is_gm_constant) {
            aicsim_shim_runtime.access_shared(pc, next->name, address, size_bytes, is_write);
        }
    }
}

void *aicsim_access(void *address, uint64_t size_bytes, unsigned how)
{
    if ((uintptr_t)address - (uintptr_t)__builtin_frame_address(0) < AICSIM_STACK_BYTES) {
        check_guarded_arrays(CALLER, address, size_bytes, how & AICSIM_ACCESS_WRITES);
        return address;
    }
    if (!aicsim_shim_runtime.access || size_bytes == 0) {
        return address;
    }
    if ((uintptr_t)address - (uintptr_t)__ehdr_start < (uintptr_t)_end - (uintptr_t)__ehdr_start) {
        note_shared_access(CALLER, address, size_bytes, how & AICSIM_ACCESS_WRITES);
        return address;
    }
    return aicsim_shim_runtime.access(CALLER, address, size_bytes, how);
}

void aicsim_enter_function(const void *caller_pc)
{
    if (aicsim_shim_runtime.enter_function) {
        aicsim_shim_runtime.enter_function(caller_pc);
    }
}

void aicsim_leave_function(void)
{
    if (aicsim_shim_runtime.leave_function) {
        aicsim_shim_runtime.leave_function();
    }
}

void aicsim_poll(int step)
{
    aicsim_core()->poll_depth += step;
}

void aicsim_note_loop(void)
{
    aicsim_core_state *core = aicsim_core();
    core->noted_branches = core->operations[AICSIM_OPERATION_BRANCH];
    if (aicsim_shim_runtime.note_loop) {
        aicsim_shim_runtime.note_loop(CALLER);
    }
}
