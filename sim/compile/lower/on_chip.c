// Variables in on-chip memory. The token pass has labelled each "aicsim.MEMORY.NAME": a local one by an annotation, and
// any other by its section. Those are also thread-local, which makes clang ask for the address at each use.
#include "isa/machine.h"
#include "sim/compile/lower/steps.h"

#include <string.h>

#define LABEL_PREFIX "aicsim."

// ISA_GM if it is not such a label.
static int read_label(const char *label, const char **name)
{
    if (!label || !g_str_has_prefix(label, LABEL_PREFIX)) {
        return ISA_GM;
    }
    char *rest = NULL;
    int memory = (int)g_ascii_strtoll(label + strlen(LABEL_PREFIX), &rest, 10);
    *name = rest + 1;
    return memory;
}

// The address of the name also tells the declaration from every other.
static LLVMValueRef build_placing(const ir_unit *unit, int memory, LLVMValueRef name, LLVMValueRef size_bytes)
{
    return ir_build_call(unit, ir_pointer_type(), "aicsim_array", VALUES(name, ir_int32(memory), name, size_bytes));
}

// A jump may pass the declaration, so each use reads the address from a variable.
static void replace_uses(const ir_unit *unit, LLVMValueRef variable, LLVMValueRef holder)
{
    for (LLVMUseRef use = NULL; (use = LLVMGetFirstUse(variable));) {
        LLVMValueRef user = LLVMGetUser(use);
        if (g_str_has_prefix(ir_callee_name(user), "llvm.lifetime.")) {
            LLVMInstructionEraseFromParent(user);
            continue;
        }
        for (int i = 0; i < LLVMGetNumOperands(user); i++) {
            if (LLVMGetOperand(user, i) == variable) {
                ir_move_before(unit, LLVMIsAPHINode(user) ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, i))
                                                          : user);
                LLVMSetOperand(user, i, LLVMBuildLoad2(unit->builder, ir_pointer_type(), holder, ""));
            }
        }
    }
}

static void place_local(const ir_unit *unit, LLVMValueRef annotation)
{
    const char *name = NULL;
    int memory = read_label(ir_text(LLVMGetOperand(annotation, 1)), &name);
    LLVMValueRef variable = LLVMGetOperand(annotation, 0);
    if (memory == ISA_GM || !LLVMIsAAllocaInst(variable)) {
        return;
    }
    ir_move_to_start(unit, ir_function_of(variable));
    LLVMValueRef holder = LLVMBuildAlloca(unit->builder, ir_pointer_type(), name);
    ir_move_before(unit, annotation);
    LLVMValueRef count = LLVMBuildZExtOrBitCast(unit->builder, LLVMGetOperand(variable, 0), LLVMInt64Type(), "");
    LLVMValueRef element_bytes = ir_int64(ir_size_bytes(unit, LLVMGetAllocatedType(variable)));
    LLVMValueRef size_bytes = LLVMBuildMul(unit->builder, count, element_bytes, "");
    LLVMBuildStore(unit->builder, build_placing(unit, memory, ir_string(unit, name), size_bytes), holder);
    LLVMInstructionEraseFromParent(annotation);
    replace_uses(unit, variable, holder);
    LLVMInstructionEraseFromParent(variable);
}

static void place_at_use(const ir_unit *unit, LLVMValueRef use, GHashTable *names)
{
    const char *name = NULL;
    LLVMValueRef variable = LLVMGetOperand(use, 0);
    int memory = read_label(LLVMGetSection(variable), &name);
    if (memory == ISA_GM) {
        return;
    }
    if (!g_hash_table_contains(names, variable)) {
        g_hash_table_insert(names, variable, ir_string(unit, name));
    }
    LLVMValueRef text = g_hash_table_lookup(names, variable);
    ir_move_before(unit, use);
    LLVMValueRef address =
        LLVMIsDeclaration(variable)
            ? ir_build_call(unit, ir_pointer_type(), "aicsim_dynamic_array", VALUES(text))
            : build_placing(unit, memory, text, ir_int64(ir_size_bytes(unit, LLVMGlobalGetValueType(variable))));
    LLVMReplaceAllUsesWith(use, address);
    LLVMInstructionEraseFromParent(use);
}

void on_chip_place_arrays(const ir_unit *unit)
{
    g_autoptr(GPtrArray) annotations = ir_calls_of(unit, "llvm.var.annotation.p0.p0");
    for (guint i = 0; i < annotations->len; i++) {
        place_local(unit, annotations->pdata[i]);
    }
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) uses = ir_calls_of(unit, "llvm.threadlocal.address.p0");
    for (guint i = 0; i < uses->len; i++) {
        place_at_use(unit, uses->pdata[i], names);
    }
}

void on_chip_check_lengths(const ir_unit *unit)
{
    enum { SIZE_ARGUMENT = 3 };
    g_autoptr(GPtrArray) placings = ir_calls_of(unit, "aicsim_array");
    for (guint i = 0; i < placings->len; i++) {
        if (!LLVMIsAConstantInt(LLVMGetOperand(placings->pdata[i], SIZE_ARGUMENT))) {
            remarks_refuse(placings->pdata[i], "the length of an on-chip array must be a constant");
        }
    }
}
