// Parameters that surely point into a local variable of a caller, as `this` mostly does.
#include "sim/compile/lower/steps.h"

static uint64_t bytes_behind(const ir_unit *unit, LLVMValueRef pointer, GHashTable *known)
{
    ir_place place = ir_place_of(unit, pointer);
    if (!place.is_constant || place.offset_bytes < 0) {
        return 0;
    }
    uint64_t size_bytes = 0;
    if (LLVMIsAAllocaInst(place.base) && LLVMGetOperand(place.base, 0) == ir_int32(1)) {
        size_bytes = ir_size_bytes(unit, LLVMGetAllocatedType(place.base));
    } else if (LLVMIsAArgument(place.base)) {
        size_bytes = references_local_bytes(unit, place.base, known);
    }
    return size_bytes - MIN(size_bytes, (uint64_t)place.offset_bytes);
}

// A function whose address is taken, or that is called with another type, has callers that cannot be seen.
static bool is_plain_call(LLVMUseRef use, LLVMValueRef function)
{
    LLVMValueRef call = LLVMGetUser(use);
    return ir_callee(call) == function && LLVMGetOperandUse(call, LLVMGetNumOperands(call) - 1) == use &&
           LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(function);
}

static uint64_t least_of_callers(const ir_unit *unit, LLVMValueRef parameter, GHashTable *known)
{
    LLVMValueRef function = LLVMGetParamParent(parameter);
    if (LLVMGetLinkage(function) != LLVMInternalLinkage) {
        return 0;
    }
    unsigned position = 0;
    while (LLVMGetParam(function, position) != parameter) {
        position++;
    }
    LLVMTypeRef by_value = ir_by_value_type(function, position);
    uint64_t least_bytes = by_value ? ir_size_bytes(unit, by_value) : UINT64_MAX;
    for (LLVMUseRef use = LLVMGetFirstUse(function); use; use = LLVMGetNextUse(use)) {
        if (!is_plain_call(use, function)) {
            return 0;
        }
        least_bytes = MIN(least_bytes, bytes_behind(unit, LLVMGetOperand(LLVMGetUser(use), position), known));
    }
    return least_bytes;
}

uint64_t references_local_bytes(const ir_unit *unit, LLVMValueRef parameter, GHashTable *known)
{
    uint64_t *size_bytes = g_hash_table_lookup(known, parameter);
    if (!size_bytes) {
        size_bytes = g_new0(uint64_t, 1); // what a recursive call finds
        g_hash_table_insert(known, parameter, size_bytes);
        *size_bytes = least_of_callers(unit, parameter, known);
    }
    return *size_bytes;
}
