// What each entry reaches that tells its kind of core. sim/compile/kinds.c draws the conclusion.
#include "isa/machine.h"
#include "sim/compile/lower/steps.h"

// Calls of these are only read here, and then taken out.
static const char *const marks[] = {"aicsim_needs_vector_core", "aicsim_needs_cube_core", "aicsim_state_kind"};

void needs_prepare(const ir_unit *unit)
{
    // So that a mark stays, but keeps no variable from a register.
    enum { TOUCHES_ONLY_HIDDEN_MEMORY = 3 << 2 };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        LLVMValueRef mark = LLVMGetNamedFunction(unit->module, marks[i]);
        if (mark) {
            ir_add_attribute(mark, "memory", TOUCHES_ONLY_HIDDEN_MEMORY);
            ir_add_attribute(mark, "willreturn", 0);
        }
    }
}

// -1 if it is no constant.
static int64_t constant_argument(LLVMValueRef call, unsigned position)
{
    LLVMValueRef argument = LLVMGetOperand(call, position);
    return LLVMIsAConstantInt(argument) ? (int64_t)LLVMConstIntGetZExtValue(argument) : -1;
}

static void set_true(cJSON *description, const char *key)
{
    if (!cJSON_HasObjectItem(description, key)) {
        cJSON_AddTrueToObject(description, key);
    }
}

static void note_memory(cJSON *description, int64_t memory)
{
    if (memory > ISA_GM && memory < ISA_MEMORY_COUNT) {
        cJSON_AddItemToArray(cJSON_GetObjectItem(description, "memories"), cJSON_CreateNumber((double)memory));
    }
}

static void note_stated_kind(LLVMValueRef call, ir_entry *entry)
{
    if (constant_argument(call, 0) < 0 || constant_argument(call, 1) < 0 || constant_argument(call, 2) < 0) {
        remarks_refuse(call, "the kernel's type must be a constant");
    }
    kind_source source = constant_argument(call, 3) ? KIND_BY_DEFAULT : KIND_BY_KEY;
    if (source > entry->kind_source) {
        entry->kind_source = source;
        entry->cube_ratio = (int)constant_argument(call, 0);
        entry->vector_ratio = (int)constant_argument(call, 1);
        entry->mixed = (int)constant_argument(call, 2);
    }
}

static void note_call(const ir_unit *unit, LLVMValueRef call, ir_entry *entry, cJSON *description)
{
    const char *callee = ir_callee_name(call);
    if (g_str_equal(callee, "aicsim_needs_vector_core")) {
        set_true(description, "needs_vector");
    } else if (g_str_equal(callee, "aicsim_needs_cube_core")) {
        set_true(description, "needs_cube");
    } else if (g_str_equal(callee, "aicsim_array")) {
        note_memory(description, constant_argument(call, 1));
    } else if (g_str_equal(callee, "aicsim_dynamic_array")) {
        note_memory(description, ISA_UB);
    } else if (g_str_equal(callee, "aicsim_buffer") && !ir_under_tensor_api(unit, call)) {
        note_memory(description, constant_argument(call, 0));
    } else if (g_str_equal(callee, "aicsim_call") && constant_argument(call, 0) >= 0) {
        cJSON *codes = cJSON_GetObjectItem(description, ir_under_tensor_api(unit, call) ? "tensor_calls" : "calls");
        cJSON_AddItemToArray(codes, cJSON_CreateNumber((double)constant_argument(call, 0)));
    } else if (g_str_equal(callee, "aicsim_state_kind")) {
        note_stated_kind(call, entry);
    }
}

static cJSON *describe(const ir_unit *unit, ir_entry *entry)
{
    cJSON *description = cJSON_CreateObject();
    cJSON_AddStringToObject(description, "symbol", entry->symbol);
    cJSON_AddStringToObject(description, "name", ir_function_name(entry->function));
    cJSON_AddNumberToObject(description, "argument_bytes", (double)entries_argument_bytes(unit, entry->function));
    cJSON_AddBoolToObject(description, "is_instance", entry->is_instance);
    cJSON_AddArrayToObject(description, "calls");
    cJSON_AddArrayToObject(description, "tensor_calls");
    cJSON_AddArrayToObject(description, "memories");

    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    ir_add_reached(reached, entry->function);
    g_autoptr(GPtrArray) functions = ir_functions(unit);
    for (guint i = 0; i < functions->len; i++) {
        if (g_hash_table_contains(reached, functions->pdata[i])) {
            g_autoptr(GPtrArray) instructions = ir_instructions(functions->pdata[i]);
            for (guint next = 0; next < instructions->len; next++) {
                note_call(unit, instructions->pdata[next], entry, description);
            }
        }
    }
    if (entry->kind_source != KIND_UNSTATED) {
        cJSON_AddNumberToObject(description, "cube_ratio", entry->cube_ratio);
        cJSON_AddNumberToObject(description, "vector_ratio", entry->vector_ratio);
        cJSON_AddBoolToObject(description, "mixed", entry->mixed);
    }
    return description;
}

cJSON *needs_describe(const ir_unit *unit)
{
    cJSON *entries = cJSON_CreateArray();
    for (guint i = 0; i < unit->entries->len; i++) {
        cJSON_AddItemToArray(entries, describe(unit, unit->entries->pdata[i]));
    }
    return entries;
}

void needs_drop_marks(const ir_unit *unit)
{
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        g_autoptr(GPtrArray) calls = ir_calls_of(unit, marks[i]);
        for (guint call = 0; call < calls->len; call++) {
            LLVMInstructionEraseFromParent(calls->pdata[call]);
        }
    }
}
