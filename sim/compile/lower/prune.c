// A core's build is of the whole file, host code and all. Only what the entries reach is kept.
#include "sim/compile/lower/steps.h"

#include <llvm-c/Comdat.h>

static bool refers_to_variable_in(GHashTable *reached, const ir_unit *unit, LLVMValueRef function)
{
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    for (guint i = 0; i < instructions->len; i++) {
        for (int operand = 0; operand < LLVMGetNumOperands(instructions->pdata[i]); operand++) {
            LLVMValueRef base = ir_place_of(unit, LLVMGetOperand(instructions->pdata[i], operand)).base;
            if (LLVMIsAGlobalVariable(base) && !LLVMIsDeclaration(base) && !LLVMIsGlobalConstant(base) &&
                g_hash_table_contains(reached, base)) {
                return true;
            }
        }
    }
    return false;
}

static void replace_by_nothing(const ir_unit *unit, LLVMValueRef function)
{
    LLVMValueRef nothing = LLVMAddFunction(unit->module, "", LLVMGlobalGetValueType(function));
    LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlock(nothing, ""));
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    LLVMBuildRetVoid(unit->builder);
    LLVMReplaceAllUsesWith(function, nothing);
}

// Last first, since a variable's first value may come from those that are defined before it.
static void drop_host_initialisers(const ir_unit *unit)
{
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < unit->entries->len; i++) {
        ir_add_reached(reached, ((const ir_entry *)unit->entries->pdata[i])->function);
    }
    g_autoptr(GPtrArray) functions = ir_functions(unit);
    for (guint i = functions->len; i-- > 0;) {
        LLVMValueRef function = functions->pdata[i];
        if (!g_str_has_prefix(ir_name(function), "__cxx_global_var_init") || g_hash_table_contains(reached, function)) {
            continue;
        }
        if (refers_to_variable_in(reached, unit, function)) {
            ir_add_reached(reached, function);
        } else {
            replace_by_nothing(unit, function);
        }
    }
}

// The builds for both kinds of core are linked together, and a name may mean another thing in each.
static void make_private(const ir_unit *unit, LLVMValueRef global)
{
    const char *name = ir_name(global);
    if (LLVMIsDeclaration(global) || g_str_has_prefix(name, "llvm.") || LLVMGetLinkage(global) == LLVMPrivateLinkage ||
        LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage) {
        return;
    }
    bool stays = ir_is_entry(unit, global) || g_str_equal(name, DIVISOR_FUNCTION);
    LLVMSetLinkage(global, stays ? LLVMExternalLinkage : LLVMInternalLinkage);
    if (!LLVMIsAGlobalAlias(global)) {
        LLVMSetComdat(global, NULL);
    }
}

static void delete_list(const ir_unit *unit, const char *name)
{
    LLVMValueRef list = LLVMGetNamedGlobal(unit->module, name);
    if (list) {
        LLVMDeleteGlobal(list);
    }
}

void prune_to_entries(const ir_unit *unit)
{
    drop_host_initialisers(unit);
    delete_list(unit, "llvm.used");
    delete_list(unit, "llvm.compiler.used");
    LLVMSetModuleInlineAsm2(unit->module, "", 0);
    for (LLVMValueRef next = LLVMGetFirstFunction(unit->module); next; next = LLVMGetNextFunction(next)) {
        make_private(unit, next);
    }
    for (LLVMValueRef next = LLVMGetFirstGlobal(unit->module); next; next = LLVMGetNextGlobal(next)) {
        make_private(unit, next);
    }
    for (LLVMValueRef next = LLVMGetFirstGlobalAlias(unit->module); next; next = LLVMGetNextGlobalAlias(next)) {
        make_private(unit, next);
    }
    ir_run_passes(unit, "globaldce");
}

void prune_debug_variables(const ir_unit *unit)
{
    // Only in the older form, as calls, can LLVM's C interface reach them.
    LLVMSetIsNewDbgInfoFormat(unit->module, false);
    g_autoptr(GPtrArray) declarations = ir_calls_of(unit, "llvm.dbg.declare");
    for (guint i = 0; i < declarations->len; i++) {
        LLVMValueRef declaration = declarations->pdata[i];
        const char *function = ir_name(ir_function_of(declaration));
        bool is_in_our_namespace =
            g_str_has_prefix(function, "_ZN6aicsim") || g_str_has_prefix(function, "_ZNK6aicsim");
        if (is_in_our_namespace || ir_in_header(unit, declaration)) {
            LLVMInstructionEraseFromParent(declaration);
        }
    }
    LLVMSetIsNewDbgInfoFormat(unit->module, true);
}
