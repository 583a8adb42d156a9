// Variables outside any function: the compiler's own, those that cores share, and those that belong to a block.
#include "aicsim/runtime.h"
#include "sim/compile/lower/steps.h"

// A parameter may refer to one of these, so a use gets the address of a copy.
static void read_from_core(const ir_unit *unit, const char *name, aicsim_builtin which)
{
    LLVMValueRef variable = LLVMGetNamedGlobal(unit->module, name);
    if (!variable || !LLVMIsDeclaration(variable)) {
        return;
    }
    g_autoptr(GPtrArray) instructions = ir_all_instructions(unit);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef user = instructions->pdata[i];
        for (int operand = 0; operand < LLVMGetNumOperands(user); operand++) {
            if (LLVMGetOperand(user, operand) != variable) {
                continue;
            }
            ir_move_to_start(unit, ir_function_of(user));
            LLVMValueRef copy = LLVMBuildAlloca(unit->builder, LLVMInt64Type(), name);
            LLVMValueRef value = ir_build_call(unit, LLVMInt64Type(), "aicsim_read_builtin", VALUES(ir_int32(which)));
            LLVMBuildStore(unit->builder, value, copy);
            LLVMSetOperand(user, operand, copy);
            ir_add_attribute(ir_callee(value), "memory", 0);
            ir_add_attribute(ir_callee(value), "willreturn", 0);
            ir_add_attribute(ir_callee(value), "nounwind", 0);
        }
    }
}

void variables_read_block_numbers(const ir_unit *unit)
{
    read_from_core(unit, "block_idx", AICSIM_BUILTIN_BLOCK_IDX);
    read_from_core(unit, "block_num", AICSIM_BUILTIN_BLOCK_NUM);
}

static GPtrArray *defined_variables(const ir_unit *unit, bool block_local)
{
    GPtrArray *variables = g_ptr_array_new();
    for (LLVMValueRef next = LLVMGetFirstGlobal(unit->module); next; next = LLVMGetNextGlobal(next)) {
        if (LLVMGetLinkage(next) == LLVMInternalLinkage && (bool)LLVMIsThreadLocal(next) == block_local) {
            g_ptr_array_add(variables, next);
        }
    }
    return variables;
}

// Each is an aicsim_variable, and the linker gathers those of all builds.
void variables_list_shared(const ir_unit *unit)
{
    g_autoptr(GPtrArray) variables = defined_variables(unit, false);
    for (guint i = 0; i < variables->len; i++) {
        LLVMValueRef variable = variables->pdata[i];
        bool is_guard = g_str_has_prefix(ir_name(variable), "_ZGV");
        bool in_gm = g_strcmp0(LLVMGetSection(variable), AICSIM_GM_CONSTANTS_SECTION) == 0;
        if (is_guard || (LLVMIsGlobalConstant(variable) && !in_gm)) {
            continue;
        }
        g_autofree char *name = ir_source_name(variable);
        LLVMValueRef fields[] = {variable, ir_int64(ir_size_bytes(unit, LLVMGlobalGetValueType(variable))),
                                 ir_string(unit, name), ir_int64(in_gm)};
        LLVMValueRef contents = LLVMConstStruct(fields, G_N_ELEMENTS(fields), false);
        LLVMValueRef record = LLVMAddGlobal(unit->module, LLVMTypeOf(contents), "");
        LLVMSetInitializer(record, contents);
        LLVMSetLinkage(record, LLVMPrivateLinkage);
        LLVMSetSection(record, "aicsim_variables");
        LLVMSetAlignment(record, _Alignof(aicsim_variable));
    }
}

// `offsets` gets each variable's place in the image.
static LLVMValueRef build_image(const ir_unit *unit, const GPtrArray *variables, GHashTable *offsets)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    uint64_t end_byte = 0;
    unsigned largest_alignment_bytes = 1;
    for (guint i = 0; i < variables->len; i++) {
        LLVMValueRef variable = variables->pdata[i];
        unsigned alignment_bytes = LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(unit->module), variable);
        uint64_t gap_bytes = -end_byte % alignment_bytes;
        g_ptr_array_add(parts, LLVMConstNull(LLVMArrayType2(LLVMInt8Type(), gap_bytes)));
        g_ptr_array_add(parts, LLVMGetInitializer(variable));
        g_hash_table_insert(offsets, variable, GSIZE_TO_POINTER(end_byte + gap_bytes));
        end_byte += gap_bytes + ir_size_bytes(unit, LLVMGlobalGetValueType(variable));
        largest_alignment_bytes = MAX(largest_alignment_bytes, alignment_bytes);
    }
    LLVMValueRef contents = LLVMConstStruct((LLVMValueRef *)parts->pdata, parts->len, true);
    LLVMValueRef image = LLVMAddGlobal(unit->module, LLVMTypeOf(contents), "");
    LLVMSetInitializer(image, contents);
    LLVMSetLinkage(image, LLVMPrivateLinkage);
    LLVMSetAlignment(image, largest_alignment_bytes);
    return image;
}

static void localise_in(const ir_unit *unit, LLVMValueRef function, GHashTable *offsets)
{
    LLVMValueRef base = NULL;
    g_autoptr(GPtrArray) instructions = ir_instructions(function);
    for (guint i = 0; i < instructions->len; i++) {
        LLVMValueRef user = instructions->pdata[i];
        for (int operand = 0; operand < LLVMGetNumOperands(user); operand++) {
            void *offset_bytes = NULL;
            if (!g_hash_table_lookup_extended(offsets, LLVMGetOperand(user, operand), NULL, &offset_bytes)) {
                continue;
            }
            if (!base) {
                ir_move_to_start(unit, function);
                LLVMValueRef core = ir_build_core(unit);
                base = LLVMBuildLoad2(unit->builder, ir_pointer_type(),
                                      ir_build_offset(unit, core, offsetof(aicsim_core_state, variables)), "");
            }
            ir_move_before(unit, LLVMGetNextInstruction(base));
            LLVMValueRef address = ir_build_offset(unit, base, GPOINTER_TO_SIZE(offset_bytes));
            if (g_str_has_prefix(ir_callee_name(user), "llvm.threadlocal.address")) {
                LLVMReplaceAllUsesWith(user, address);
                LLVMInstructionEraseFromParent(user);
                break;
            }
            LLVMSetOperand(user, operand, address);
        }
    }
}

// The source calls them thread-local. They go on the stack of the core, beneath the entry's frame.
LLVMValueRef variables_localise(const ir_unit *unit)
{
    g_autoptr(GPtrArray) variables = defined_variables(unit, true);
    if (variables->len == 0) {
        return NULL;
    }
    g_autoptr(GHashTable) offsets = g_hash_table_new(NULL, NULL);
    LLVMValueRef image = build_image(unit, variables, offsets);
    g_autoptr(GPtrArray) functions = ir_functions(unit);
    for (guint i = 0; i < functions->len; i++) {
        localise_in(unit, functions->pdata[i], offsets);
    }
    // What is left of them would take a share of every thread of the host.
    for (guint i = 0; i < variables->len; i++) {
        LLVMSetThreadLocal(variables->pdata[i], false);
    }
    return image;
}
