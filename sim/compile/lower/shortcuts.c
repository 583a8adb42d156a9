// The last step, which only saves time. Most accesses through a pointer go to the core's own stack, where there is
// nothing to check or to time, so a test in line keeps them from calling the shim.
#include "aicsim/runtime.h"
#include "sim/compile/lower/steps.h"

#define STACK_TEST "aicsim.test_stack"

enum { ADDRESS, SIZE_BYTES, HOW, STACK_POINTER, CORE, PARAMETER_COUNT };

static LLVMValueRef build_is_within(const ir_unit *unit, LLVMValueRef address, LLVMValueRef start, LLVMValueRef bytes)
{
    return LLVMBuildICmp(unit->builder, LLVMIntULT, LLVMBuildSub(unit->builder, address, start, ""), bytes, "");
}

// Returns the address if it is on the stack and away from all guarded arrays, and else asks aicsim_access.
static void define_stack_test(const ir_unit *unit, LLVMValueRef test)
{
    LLVMBuilderRef builder = unit->builder;
    LLVMValueRef given[PARAMETER_COUNT];
    LLVMGetParams(test, given);
    LLVMBasicBlockRef start = ir_start_inline_function(unit, test), on_stack = LLVMAppendBasicBlock(test, ""),
                      plain = LLVMAppendBasicBlock(test, ""), ask = LLVMAppendBasicBlock(test, "");
    LLVMPositionBuilderAtEnd(builder, start);
    LLVMValueRef address = LLVMBuildPtrToInt(builder, given[ADDRESS], LLVMInt64Type(), "");
    LLVMBuildCondBr(builder, build_is_within(unit, address, given[STACK_POINTER], ir_int64(AICSIM_STACK_BYTES)),
                    on_stack, ask);

    LLVMPositionBuilderAtEnd(builder, on_stack);
    LLVMValueRef guarded_start = ir_build_field(unit, given[CORE], offsetof(aicsim_core_state, guarded.start));
    LLVMValueRef guarded_bytes = ir_build_field(unit, given[CORE], offsetof(aicsim_core_state, guarded.size_bytes));
    LLVMBuildCondBr(builder, build_is_within(unit, address, guarded_start, guarded_bytes), ask, plain);

    LLVMPositionBuilderAtEnd(builder, plain);
    LLVMBuildRet(builder, given[ADDRESS]);

    LLVMPositionBuilderAtEnd(builder, ask);
    LLVMBuildRet(builder, ir_build_call(unit, ir_pointer_type(), "aicsim_access",
                                        VALUES(given[ADDRESS], given[SIZE_BYTES], given[HOW])));
}

static void replace_call(LLVMValueRef call, LLVMValueRef value)
{
    LLVMReplaceAllUsesWith(call, value);
    LLVMInstructionEraseFromParent(call);
}

// A function runs on one core from start to end, so it asks for that once.
static void shorten(const ir_unit *unit, LLVMValueRef function)
{
    LLVMValueRef core = NULL, stack_pointer = NULL;
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef call = instructions->pdata[i];
        bool is_access = g_str_equal(ir_callee_name(call), "aicsim_access");
        if (!is_access && !g_str_equal(ir_callee_name(call), CORE_FUNCTION)) {
            continue;
        }
        if (!core) {
            ir_move_to_start(unit, function);
            core = ir_build_core(unit);
            LLVMValueRef saved = ir_build_call(unit, ir_pointer_type(), "llvm.stacksave.p0", NULL);
            stack_pointer = LLVMBuildPtrToInt(unit->builder, saved, LLVMInt64Type(), "");
        }
        if (!is_access) {
            replace_call(call, core);
            continue;
        }
        ir_move_before(unit, call);
        replace_call(call, ir_build_call(unit, ir_pointer_type(), STACK_TEST,
                                         VALUES(LLVMGetOperand(call, ADDRESS), LLVMGetOperand(call, SIZE_BYTES),
                                                LLVMGetOperand(call, HOW), stack_pointer, core)));
    }
}

void shortcuts_insert(const ir_unit *unit)
{
    g_autoptr(GPtrArray) functions = ir_functions(unit);
    for (guint i = 0; i < functions->len; i++) {
        shorten(unit, functions->pdata[i]);
    }
    LLVMValueRef test = LLVMGetNamedFunction(unit->module, STACK_TEST);
    if (test) {
        define_stack_test(unit, test);
        ir_run_passes(unit, "always-inline");
    }
}
