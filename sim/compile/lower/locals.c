// The user's own local variables, which count against the card's stack and have bounds.
#include "aicsim/runtime.h"
#include "sim/compile/lower/steps.h"

#include <string.h>

static unsigned own_bytes_note(void)
{
    return LLVMGetMDKindID("aicsim.own_bytes", strlen("aicsim.own_bytes"));
}

// Our objects, such as a TPipe, hold what the simulator needs, and say nothing of their size on a card.
static uint64_t bytes_of_our_objects(const ir_unit *unit, LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind) {
        return LLVMGetArrayLength2(type) * bytes_of_our_objects(unit, LLVMGetElementType(type));
    }
    if (LLVMGetTypeKind(type) != LLVMStructTypeKind) {
        return 0;
    }
    const char *name = LLVMGetStructName(type);
    if (name && (strstr(name, ".AscendC::") || strstr(name, ".aicsim"))) {
        return ir_size_bytes(unit, type);
    }
    uint64_t total_bytes = 0;
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++) {
        total_bytes += bytes_of_our_objects(unit, LLVMStructGetTypeAtIndex(type, i));
    }
    return total_bytes;
}

// The note stays with a variable when its function is inlined into another.
void locals_mark(const ir_unit *unit)
{
    g_autoptr(GPtrArray) instructions = ir_all_instructions(unit);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef variable = instructions->pdata[i];
        if (!LLVMIsAAllocaInst(variable) || !*ir_name(variable) || ir_in_header(unit, variable) ||
            LLVMGetOperand(variable, 0) != ir_int32(1)) {
            continue;
        }
        LLVMTypeRef type = LLVMGetAllocatedType(variable);
        LLVMValueRef own_bytes = ir_int64(ir_size_bytes(unit, type) - bytes_of_our_objects(unit, type));
        LLVMSetMetadata(variable, own_bytes_note(), LLVMMDNode(&own_bytes, 1));
    }
}

uint64_t locals_own_bytes(LLVMValueRef variable)
{
    LLVMValueRef note = LLVMIsAAllocaInst(variable) ? LLVMGetMetadata(variable, own_bytes_note()) : NULL;
    return note ? LLVMConstIntGetZExtValue(LLVMGetOperand(note, 0)) : 0;
}

char *locals_name(LLVMValueRef variable)
{
    return g_strndup(ir_name(variable), strcspn(ir_name(variable), "."));
}

static void drop_lifetime_marks(LLVMValueRef variable)
{
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use;) {
        LLVMValueRef user = LLVMGetUser(use);
        use = LLVMGetNextUse(use);
        if (g_str_has_prefix(ir_callee_name(user), "llvm.lifetime.")) {
            LLVMInstructionEraseFromParent(user);
        }
    }
}

// Puts the array between two margins, and returns the record that tells the shim of it.
static LLVMValueRef guard(const ir_unit *unit, LLVMValueRef array)
{
    uint64_t size_bytes = ir_size_bytes(unit, LLVMGetAllocatedType(array));
    uint64_t margin_bytes = MAX(AICSIM_ARRAY_MARGIN_BYTES, LLVMGetAlignment(array));
    g_autofree char *name = locals_name(array);
    ir_move_before(unit, array);
    LLVMValueRef record =
        LLVMBuildAlloca(unit->builder, LLVMArrayType2(LLVMInt8Type(), sizeof(aicsim_local_array)), "");
    LLVMSetAlignment(record, _Alignof(aicsim_local_array));
    LLVMValueRef padded =
        LLVMBuildAlloca(unit->builder, LLVMArrayType2(LLVMInt8Type(), size_bytes + 2 * margin_bytes), "");
    LLVMSetAlignment(padded, LLVMGetAlignment(array));
    LLVMValueRef start = ir_build_offset(unit, padded, margin_bytes);
    ir_build_call(unit, LLVMVoidType(), "aicsim_guard_array",
                  VALUES(record, start, ir_int64(size_bytes), ir_string(unit, name)));
    drop_lifetime_marks(array);
    LLVMReplaceAllUsesWith(array, start);
    LLVMInstructionEraseFromParent(array);
    return record;
}

static bool is_own_array(LLVMValueRef instruction)
{
    return locals_own_bytes(instruction) > 0 && LLVMGetTypeKind(LLVMGetAllocatedType(instruction)) == LLVMArrayTypeKind;
}

// Returns the record of the first, or NULL if the function has none.
static LLVMValueRef guard_arrays_of(const ir_unit *unit, LLVMValueRef function)
{
    g_autoptr(GPtrArray) arrays = g_ptr_array_new();
    LLVMBasicBlockRef start = LLVMGetEntryBasicBlock(function);
    for (LLVMValueRef next = LLVMGetFirstInstruction(start); next; next = LLVMGetNextInstruction(next)) {
        if (is_own_array(next)) {
            g_ptr_array_add(arrays, next);
        }
    }
    LLVMValueRef first_record = NULL;
    for (guint i = 0; i < arrays->len; i++) {
        LLVMValueRef record = guard(unit, arrays->pdata[i]);
        first_record = first_record ? first_record : record;
    }
    return first_record;
}

// For the accesses that cannot be traced to their array while compiling, as in a function that gets a pointer to it.
void locals_guard_arrays(const ir_unit *unit)
{
    g_autoptr(GPtrArray) functions = ir_functions(unit);
    for (guint i = 0; i < functions->len; i++) {
        LLVMValueRef first_record = guard_arrays_of(unit, functions->pdata[i]);
        if (first_record) {
            ir_call_before_returns(unit, functions->pdata[i], "aicsim_release_arrays", VALUES(first_record));
        }
    }
}
