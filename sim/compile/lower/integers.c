// Has the shim look at each narrowing and each 32-bit product of the user's whose result can go on to an instruction.
#include "sim/compile/lower/steps.h"

#include <string.h>

static unsigned width_of(LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(type) : 0;
}

// A local variable or a member may be a parameter of a later call. An element behind a pointer is data.
static bool holds_parameter(LLVMValueRef pointer)
{
    if (LLVMIsAGetElementPtrInst(pointer)) {
        return LLVMGetTypeKind(LLVMGetGEPSourceElementType(pointer)) == LLVMStructTypeKind;
    }
    return LLVMIsAAllocaInst(pointer) != NULL;
}

static bool takes_parameters(LLVMValueRef call)
{
    const char *name = ir_callee_name(call);
    return !strstr(name, "SetValue") && !strstr(name, "printf") && !g_str_has_prefix(name, "aicsim_watch");
}

// The search stops at masks, remainders and shifts to the right, since code that drops bits on purpose uses those.
static bool can_reach_instruction(LLVMValueRef value, GHashTable *seen)
{
    for (LLVMUseRef use = g_hash_table_add(seen, value) ? LLVMGetFirstUse(value) : NULL; use;
         use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        bool reaches = false;
        switch (LLVMGetInstructionOpcode(user)) {
        case LLVMCall:
        case LLVMInvoke:
            reaches = takes_parameters(user);
            break;
        case LLVMRet:
        case LLVMGetElementPtr:
        case LLVMIntToPtr:
            reaches = true;
            break;
        case LLVMStore:
            reaches = holds_parameter(LLVMGetOperand(user, 1));
            break;
        case LLVMAdd:
        case LLVMSub:
        case LLVMMul:
        case LLVMShl:
        case LLVMUDiv:
        case LLVMSDiv:
        case LLVMZExt:
        case LLVMSExt:
        case LLVMTrunc:
        case LLVMPHI:
        case LLVMSelect:
            reaches = can_reach_instruction(user, seen);
            break;
        default:
            break;
        }
        if (reaches) {
            return true;
        }
    }
    return false;
}

static bool is_widened_with_sign(LLVMValueRef value)
{
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsASExtInst(user) || (LLVMGetInstructionOpcode(user) == LLVMAdd && is_widened_with_sign(user))) {
            return true;
        }
    }
    return false;
}

static bool is_cut(LLVMValueRef instruction)
{
    if (!LLVMIsATruncInst(instruction) || width_of(instruction) < 8 || width_of(instruction) > 32) {
        return false;
    }
    LLVMValueRef whole = LLVMGetOperand(instruction, 0);
    LLVMOpcode maker = LLVMGetInstructionOpcode(whole);
    bool picks_bits = maker == LLVMLShr || maker == LLVMXor || maker == LLVMOr || maker == LLVMPtrToInt;
    return !picks_bits && width_of(whole) <= 64;
}

// The second factor of a 32-bit product, or NULL.
static LLVMValueRef factor_of(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    if ((opcode != LLVMMul && opcode != LLVMShl) || width_of(instruction) != 32) {
        return NULL;
    }
    LLVMValueRef second = LLVMGetOperand(instruction, 1);
    if (opcode == LLVMMul) {
        return second;
    }
    bool is_small = LLVMIsAConstantInt(second) && LLVMConstIntGetZExtValue(second) < 31;
    return is_small ? ir_int32(1 << LLVMConstIntGetZExtValue(second)) : NULL;
}

static void watch(const ir_unit *unit, LLVMValueRef instruction)
{
    ir_move_before(unit, instruction);
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    if (is_cut(instruction)) {
        LLVMValueRef whole = LLVMBuildIntCast2(unit->builder, first, LLVMInt64Type(), true, "");
        ir_build_call(unit, LLVMVoidType(), "aicsim_watch_cut", VALUES(whole, ir_int32((int)width_of(instruction))));
    } else {
        ir_build_call(unit, LLVMVoidType(), "aicsim_watch_product",
                      VALUES(first, factor_of(instruction), ir_int32(is_widened_with_sign(instruction))));
    }
}

void integers_watch(const ir_unit *unit)
{
    g_autoptr(GPtrArray) instructions = ir_all_instructions(unit);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef next = instructions->pdata[i];
        if ((is_cut(next) || factor_of(next)) && !ir_in_header(unit, next)) {
            g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
            if (can_reach_instruction(next, seen)) {
                watch(unit, next);
            }
        }
    }
}
