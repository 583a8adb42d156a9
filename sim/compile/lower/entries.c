// Entries, and the way in which arguments reach them: as one block of bytes, each at the next multiple of 8.
#include "aicsim/runtime.h"
#include "sim/compile/lower/steps.h"

#include <string.h>

// An element of llvm.global.annotations.
enum { ANNOTATED, ANNOTATION_TEXT, ANNOTATION_ARGUMENTS = 4 };

static int annotation_argument(LLVMValueRef annotation, unsigned position)
{
    LLVMValueRef arguments = LLVMGetInitializer(LLVMGetOperand(annotation, ANNOTATION_ARGUMENTS));
    return (int)LLVMConstIntGetSExtValue(LLVMGetAggregateElement(arguments, position));
}

static bool says(LLVMValueRef annotation, const char *text)
{
    return g_str_equal(ir_text(LLVMGetOperand(annotation, ANNOTATION_TEXT)), text);
}

static ir_entry *read_entry(const ir_unit *unit, LLVMValueRef annotations, LLVMValueRef function)
{
    ir_entry *entry = g_new(ir_entry, 1);
    *entry = (ir_entry){function, .symbol = g_strdup(ir_name(function))};
    LLVMValueRef instance = LLVMGetNamedGlobal(unit->module, "aicsim_instance");
    entry->is_instance = instance && LLVMGetInitializer(instance) == function;
    for (int i = 0; i < LLVMGetNumOperands(annotations); i++) {
        LLVMValueRef annotation = LLVMGetOperand(annotations, i);
        if (LLVMGetOperand(annotation, ANNOTATED) == function && says(annotation, "aicsim_kind")) {
            entry->kind_source = KIND_BY_WORD;
            entry->cube_ratio = annotation_argument(annotation, 0);
            entry->vector_ratio = annotation_argument(annotation, 1);
            entry->mixed = annotation_argument(annotation, 2);
        }
    }
    return entry;
}

void entries_read(ir_unit *unit)
{
    unit->entries = g_ptr_array_new();
    LLVMValueRef table = LLVMGetNamedGlobal(unit->module, "llvm.global.annotations");
    if (!table) {
        return;
    }
    LLVMValueRef annotations = LLVMGetInitializer(table);
    for (int i = 0; i < LLVMGetNumOperands(annotations); i++) {
        LLVMValueRef annotation = LLVMGetOperand(annotations, i), function = LLVMGetOperand(annotation, ANNOTATED);
        if (says(annotation, "aicsim_entry") && !LLVMIsDeclaration(function) && !ir_is_entry(unit, function)) {
            g_ptr_array_add(unit->entries, read_entry(unit, annotations, function));
            LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, ir_attribute_kind("alwaysinline"));
            ir_add_attribute(function, "noinline", 0);
        }
    }
    LLVMDeleteGlobal(table);
}

static uint64_t parameter_bytes(const ir_unit *unit, LLVMValueRef function, unsigned position)
{
    LLVMTypeRef by_value = ir_by_value_type(function, position);
    return ir_size_bytes(unit, by_value ? by_value : LLVMTypeOf(LLVMGetParam(function, position)));
}

static uint64_t parameter_offset_bytes(const ir_unit *unit, LLVMValueRef function, unsigned position)
{
    uint64_t offset_bytes = 0;
    for (unsigned i = 0; i < position; i++) {
        offset_bytes += AICSIM_ARGUMENT_BYTES(parameter_bytes(unit, function, i));
    }
    return offset_bytes;
}

uint64_t entries_argument_bytes(const ir_unit *unit, LLVMValueRef function)
{
    return parameter_offset_bytes(unit, function, LLVMCountParams(function));
}

static LLVMValueRef build_packed_arguments(const ir_unit *unit, LLVMValueRef function)
{
    LLVMTypeRef type = LLVMArrayType2(LLVMInt64Type(), entries_argument_bytes(unit, function) / sizeof(uint64_t));
    LLVMValueRef packed = LLVMBuildAlloca(unit->builder, type, "");
    for (unsigned i = 0; i < LLVMCountParams(function); i++) {
        LLVMValueRef slot = ir_build_offset(unit, packed, parameter_offset_bytes(unit, function, i));
        if (ir_by_value_type(function, i)) {
            LLVMBuildMemCpy(unit->builder, slot, 1, LLVMGetParam(function, i), 1,
                            ir_int64(parameter_bytes(unit, function, i)));
        } else {
            LLVMSetAlignment(LLVMBuildStore(unit->builder, LLVMGetParam(function, i), slot), 1);
        }
    }
    return packed;
}

// The token pass has emptied their bodies.
void entries_become_launches(const ir_unit *unit, const char *file_number)
{
    for (guint i = 0; i < unit->entries->len; i++) {
        const ir_entry *entry = unit->entries->pdata[i];
        g_autofree char *symbol = g_strdup_printf("%s.%s", file_number, entry->symbol);
        ir_move_to_start(unit, entry->function);
        LLVMValueRef packed = build_packed_arguments(unit, entry->function);
        ir_build_call(unit, LLVMVoidType(), "aicsim_run_launch",
                      VALUES(ir_string(unit, ir_function_name(entry->function)), ir_string(unit, symbol), packed));
    }
}

static void build_block_variables(const ir_unit *unit, LLVMValueRef image)
{
    LLVMTypeRef type = LLVMGlobalGetValueType(image);
    LLVMValueRef variables = LLVMBuildAlloca(unit->builder, type, "");
    LLVMSetAlignment(variables, LLVMGetAlignment(image));
    LLVMBuildMemCpy(unit->builder, variables, 1, image, 1, ir_int64(ir_size_bytes(unit, type)));
    LLVMValueRef core = ir_build_core(unit);
    LLVMBuildStore(unit->builder, variables, ir_build_offset(unit, core, offsetof(aicsim_core_state, variables)));
}

static void copy_parameter_attributes(LLVMValueRef function, unsigned position, LLVMValueRef call)
{
    unsigned count = LLVMGetAttributeCountAtIndex(function, position + 1);
    g_autofree LLVMAttributeRef *attributes = g_new(LLVMAttributeRef, count);
    LLVMGetAttributesAtIndex(function, position + 1, attributes);
    for (unsigned i = 0; i < count; i++) {
        LLVMAddCallSiteAttribute(call, position + 1, attributes[i]);
    }
}

static void build_unpacking_call(const ir_unit *unit, LLVMValueRef function, LLVMValueRef packed)
{
    unsigned count = LLVMCountParams(function);
    g_autofree LLVMValueRef *arguments = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        arguments[i] = ir_build_offset(unit, packed, parameter_offset_bytes(unit, function, i));
        if (!ir_by_value_type(function, i)) {
            arguments[i] = LLVMBuildLoad2(unit->builder, LLVMTypeOf(LLVMGetParam(function, i)), arguments[i], "");
            LLVMSetAlignment(arguments[i], 1);
        }
    }
    LLVMValueRef call = LLVMBuildCall2(unit->builder, LLVMGlobalGetValueType(function), function, arguments, count, "");
    for (unsigned i = 0; i < count; i++) {
        copy_parameter_attributes(function, i, call);
    }
}

void entries_export(const ir_unit *unit, const char *build, LLVMValueRef variables_image)
{
    for (guint i = 0; i < unit->entries->len; i++) {
        const ir_entry *entry = unit->entries->pdata[i];
        g_autofree char *entry_name = g_strdup_printf("aicsim.entry.%s.%s", build, entry->symbol);
        LLVMSetValueName2(entry->function, entry_name, strlen(entry_name));
        LLVMSetVisibility(entry->function, LLVMProtectedVisibility);

        g_autofree char *name = g_strdup_printf("aicsim.run.%s.%s", build, entry->symbol);
        LLVMTypeRef parameter = ir_pointer_type();
        LLVMValueRef run = LLVMAddFunction(unit->module, name, LLVMFunctionType(LLVMVoidType(), &parameter, 1, false));
        LLVMPositionBuilderAtEnd(unit->builder, LLVMAppendBasicBlock(run, ""));
        LLVMSetCurrentDebugLocation2(unit->builder, NULL);
        if (variables_image) {
            build_block_variables(unit, variables_image);
        }
        build_unpacking_call(unit, entry->function, LLVMGetParam(run, 0));
        LLVMBuildRetVoid(unit->builder);
    }
}
