// A variable or a member that was never set starts as 0. A card reads some value there, and libraries pass such values
// on, but the optimiser would take the read for impossible and drop the code after it.
#include "sim/compile/lower/steps.h"

#include <string.h>

static unsigned filling_note(void)
{
    return LLVMGetMDKindID("aicsim.filling", strlen("aicsim.filling"));
}

void unset_fill_variables(const ir_unit *unit)
{
    // The optimiser does not split larger ones into registers.
    enum { LARGEST_BYTES = 1024 };
    g_autoptr(GPtrArray) instructions = ir_all_instructions(unit);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef variable = instructions->pdata[i];
        if (!LLVMIsAAllocaInst(variable) || LLVMGetOperand(variable, 0) != ir_int32(1) ||
            ir_in_header(unit, variable)) {
            continue;
        }
        LLVMTypeRef type = LLVMGetAllocatedType(variable);
        uint64_t size_bytes = ir_size_bytes(unit, type);
        LLVMValueRef after = variable;
        while (LLVMIsAAllocaInst(after)) {
            after = LLVMGetNextInstruction(after);
        }
        ir_move_before(unit, after);
        if (LLVMGetTypeKind(type) != LLVMStructTypeKind && LLVMGetTypeKind(type) != LLVMArrayTypeKind) {
            LLVMBuildStore(unit->builder, LLVMConstNull(type), variable);
        } else if (size_bytes <= LARGEST_BYTES) {
            LLVMValueRef filling =
                LLVMBuildMemSet(unit->builder, variable, LLVMConstNull(LLVMInt8Type()), ir_int64(size_bytes), 1);
            LLVMSetMetadata(filling, filling_note(), LLVMMDNode(NULL, 0));
        }
    }
}

// What is still in memory is safe from the optimiser, and filling it would count as the kernel's work.
void unset_drop_fillings(const ir_unit *unit)
{
    g_autoptr(GPtrArray) instructions = ir_all_instructions(unit);
    for (guint i = 0; i < instructions->len; i++) {
        if (LLVMIsAMemSetInst(instructions->pdata[i]) && LLVMGetMetadata(instructions->pdata[i], filling_note())) {
            LLVMInstructionEraseFromParent(instructions->pdata[i]);
        }
    }
}
