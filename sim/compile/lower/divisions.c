// An integer division does not trap on a card. Each divisor goes through aicsim_divisor, of intrinsics/builtins.h.
#include "sim/compile/lower/steps.h"

static bool is_harmless(LLVMValueRef divisor)
{
    return LLVMIsAConstantInt(divisor) && LLVMConstIntGetSExtValue(divisor) > 0;
}

static void guard(const ir_unit *unit, LLVMValueRef division, bool is_signed)
{
    LLVMTypeRef type = LLVMTypeOf(division);
    if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind || LLVMGetIntTypeWidth(type) > 64 ||
        is_harmless(LLVMGetOperand(division, 1))) {
        return;
    }
    ir_move_before(unit, division);
    LLVMValueRef dividend = LLVMBuildIntCast2(unit->builder, LLVMGetOperand(division, 0), LLVMInt64Type(), true, "");
    LLVMValueRef divisor = LLVMBuildIntCast2(unit->builder, LLVMGetOperand(division, 1), LLVMInt64Type(), true, "");
    LLVMValueRef lowest = ir_int64(is_signed ? UINT64_MAX << (LLVMGetIntTypeWidth(type) - 1) : 0);
    LLVMValueRef safe = ir_build_call(unit, LLVMInt64Type(), DIVISOR_FUNCTION, VALUES(dividend, divisor, lowest));
    LLVMSetOperand(division, 1, LLVMBuildIntCast2(unit->builder, safe, type, true, ""));
}

void divisions_guard(const ir_unit *unit)
{
    g_autoptr(GPtrArray) instructions = ir_all_instructions(unit);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMOpcode opcode = LLVMGetInstructionOpcode(instructions->pdata[i]);
        if (opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMUDiv || opcode == LLVMURem) {
            guard(unit, instructions->pdata[i], opcode == LLVMSDiv || opcode == LLVMSRem);
        }
    }
    LLVMSetLinkage(LLVMGetNamedFunction(unit->module, DIVISOR_FUNCTION), LLVMInternalLinkage);
}
