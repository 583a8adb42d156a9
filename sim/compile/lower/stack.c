// The most bytes of the user's own local variables that are alive at once, in a function and all that it calls.
#include "sim/compile/lower/steps.h"

LLVMMetadataRef stack_location_under(LLVMMetadataRef location, LLVMMetadataRef call)
{
    if (!location || !call) {
        return location ? location : call;
    }
    return LLVMDIBuilderCreateDebugLocation(LLVMGetGlobalContext(), LLVMDILocationGetLine(location),
                                            LLVMDILocationGetColumn(location), LLVMDILocationGetScope(location),
                                            stack_location_under(LLVMDILocationGetInlinedAt(location), call));
}

static bool has_marked_start(LLVMValueRef variable)
{
    for (LLVMUseRef use = LLVMGetFirstUse(variable); use; use = LLVMGetNextUse(use)) {
        if (g_str_has_prefix(ir_callee_name(LLVMGetUser(use)), "llvm.lifetime.start")) {
            return true;
        }
    }
    return false;
}

// `alive` maps each variable to the place of its declaration.
static stack_use add_alive(stack_use use, GHashTable *alive)
{
    GHashTableIter iterator;
    void *variable = NULL, *location = NULL;
    for (g_hash_table_iter_init(&iterator, alive); g_hash_table_iter_next(&iterator, &variable, &location);) {
        uint64_t size_bytes = locals_own_bytes(variable);
        uint64_t largest_bytes = use.largest ? locals_own_bytes(use.largest) : 0;
        use.bytes += size_bytes;
        // The name settles a tie, so that the table's order does not.
        if (size_bytes > largest_bytes ||
            (size_bytes == largest_bytes && g_strcmp0(ir_name(variable), ir_name(use.largest)) < 0)) {
            use.largest = variable;
            use.location = location;
        }
    }
    return use;
}

// Blocks keep the order of the source closely enough for scopes to be followed in one pass.
static stack_use measure(LLVMValueRef function, GHashTable *measured)
{
    stack_use *deepest = g_hash_table_lookup(measured, function);
    if (deepest) {
        return *deepest;
    }
    deepest = g_new0(stack_use, 1);
    g_hash_table_insert(measured, function, deepest);
    g_autoptr(GHashTable) alive = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    stack_use worst = {0};
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef next = instructions->pdata[i], callee = ir_callee(next);
        stack_use here = {0};
        if (locals_own_bytes(next) > 0 && !has_marked_start(next)) {
            g_hash_table_insert(alive, next, NULL);
        } else if (g_str_has_prefix(ir_callee_name(next), "llvm.lifetime.end")) {
            g_hash_table_remove(alive, LLVMGetOperand(next, 1));
        } else if (g_str_has_prefix(ir_callee_name(next), "llvm.lifetime.start") &&
                   locals_own_bytes(LLVMGetOperand(next, 1)) > 0) {
            g_hash_table_insert(alive, LLVMGetOperand(next, 1), LLVMInstructionGetDebugLoc(next));
        } else if (callee && !LLVMIsDeclaration(callee)) {
            here = measure(callee, measured);
            here.location = stack_location_under(here.location, LLVMInstructionGetDebugLoc(next));
        } else {
            continue;
        }
        here = add_alive(here, alive);
        if (here.bytes > worst.bytes) {
            worst = here;
        }
    }
    *deepest = worst;
    return worst;
}

stack_use stack_deepest(LLVMValueRef function)
{
    g_autoptr(GHashTable) measured = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return measure(function, measured);
}
