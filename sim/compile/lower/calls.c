// Hands the arguments of each call of the instruction table over in an array, which the engine can compare with those
// of earlier calls where it lies. It comes after the counting of scalar work, since a card makes none of these stores.
#include "sim/compile/lower/steps.h"

#define CALL_FUNCTION "aicsim_call"

// The first is the call's code.
static unsigned count_arguments(LLVMValueRef call)
{
    return LLVMGetNumArgOperands(call) - 1;
}

static void pack(const ir_unit *unit, LLVMValueRef call, LLVMValueRef array)
{
    ir_move_before(unit, call);
    for (unsigned i = 0; i < count_arguments(call); i++) {
        LLVMBuildStore(unit->builder, LLVMGetOperand(call, i + 1), ir_build_offset(unit, array, i * sizeof(uint64_t)));
    }
    LLVMValueRef packed = ir_build_call(unit, LLVMInt64Type(), "aicsim_packed_call",
                                        VALUES(LLVMGetOperand(call, 0), array, ir_int32((int)count_arguments(call))));
    LLVMReplaceAllUsesWith(call, packed);
    LLVMInstructionEraseFromParent(call);
}

static void pack_calls_of(const ir_unit *unit, LLVMValueRef function)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    g_autoptr(GPtrArray) calls = g_ptr_array_new();
    unsigned most_arguments = 1;
    for (guint i = 0; i < instructions->len; i++) {
        if (g_str_equal(ir_callee_name(instructions->pdata[i]), CALL_FUNCTION)) {
            g_ptr_array_add(calls, instructions->pdata[i]);
            most_arguments = MAX(most_arguments, count_arguments(instructions->pdata[i]));
        }
    }
    if (calls->len == 0) {
        return;
    }
    LLVMPositionBuilderBefore(unit->builder, instructions->pdata[0]);
    LLVMValueRef array = LLVMBuildAlloca(unit->builder, LLVMArrayType2(LLVMInt64Type(), most_arguments), "");
    LLVMInstructionSetDebugLoc(array, NULL);
    for (guint i = 0; i < calls->len; i++) {
        pack(unit, calls->pdata[i], array);
    }
}

void calls_pack_arguments(const ir_unit *unit)
{
    g_autoptr(GPtrArray) functions = ir_functions(unit);
    for (guint i = 0; i < functions->len; i++) {
        pack_calls_of(unit, functions->pdata[i]);
    }
}
