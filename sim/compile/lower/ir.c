#include "sim/compile/lower/ir.h"

#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

char *demangle(const char *symbol, char *buffer, size_t *length, int *status) __asm__("__cxa_demangle");

GPtrArray *ir_functions(const ir_unit *unit)
{
    GPtrArray *functions = g_ptr_array_new();
    for (LLVMValueRef next = LLVMGetFirstFunction(unit->module); next; next = LLVMGetNextFunction(next)) {
        if (!LLVMIsDeclaration(next)) {
            g_ptr_array_add(functions, next);
        }
    }
    return functions;
}

GPtrArray *ir_instructions(LLVMValueRef function)
{
    GPtrArray *instructions = g_ptr_array_new();
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        for (LLVMValueRef next = LLVMGetFirstInstruction(block); next; next = LLVMGetNextInstruction(next)) {
            g_ptr_array_add(instructions, next);
        }
    }
    return instructions;
}

GPtrArray *ir_all_instructions(const ir_unit *unit)
{
    GPtrArray *instructions = g_ptr_array_new();
    for (LLVMValueRef next = LLVMGetFirstFunction(unit->module); next; next = LLVMGetNextFunction(next)) {
        g_ptr_array_extend_and_steal(instructions, ir_instructions(next));
    }
    return instructions;
}

GPtrArray *ir_calls_of(const ir_unit *unit, const char *name)
{
    GPtrArray *calls = g_ptr_array_new();
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    for (LLVMUseRef use = function ? LLVMGetFirstUse(function) : NULL; use; use = LLVMGetNextUse(use)) {
        if (ir_callee(LLVMGetUser(use)) == function) {
            g_ptr_array_add(calls, LLVMGetUser(use));
        }
    }
    return calls;
}

static void add_operands(GHashTable *reached, LLVMValueRef user)
{
    for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef operand = LLVMGetOperand(user, i);
        if (LLVMIsAConstant(operand)) {
            ir_add_reached(reached, operand);
        }
    }
}

void ir_add_reached(GHashTable *reached, LLVMValueRef value)
{
    if (LLVMIsAGlobalValue(value) && !g_hash_table_add(reached, value)) {
        return;
    }
    if (!LLVMIsAFunction(value)) {
        add_operands(reached, value);
        return;
    }
    g_autoptr(GPtrArray) instructions = ir_instructions(value);
    for (guint i = 0; i < instructions->len; i++) {
        add_operands(reached, instructions->pdata[i]);
    }
}

const char *ir_name(LLVMValueRef value)
{
    size_t length = 0;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

static bool is_mangled(LLVMValueRef global)
{
    return g_str_has_prefix(ir_name(global), "_Z");
}

char *ir_demangled_name(LLVMValueRef global)
{
    char *demangled = is_mangled(global) ? demangle(ir_name(global), NULL, NULL, NULL) : NULL;
    return demangled ? demangled : g_strdup(ir_name(global));
}

// A static variable of a function is "k()::count" in C++, and "k.count" or "k.count.1" in C.
char *ir_source_name(LLVMValueRef global)
{
    g_autofree char *name = ir_demangled_name(global);
    if (is_mangled(global)) {
        const char *scope_end = g_strrstr(name, "::");
        return g_strdup(scope_end ? scope_end + strlen("::") : name);
    }
    g_auto(GStrv) parts = g_strsplit(name, ".", -1);
    return g_strdup(g_strv_length(parts) > 1 ? parts[1] : name);
}

const char *ir_function_name(LLVMValueRef function)
{
    enum { NAME_OPERAND = 2 };
    LLVMMetadataRef description = LLVMGetSubprogram(function);
    LLVMValueRef name =
        description ? LLVMGetOperand(LLVMMetadataAsValue(LLVMGetGlobalContext(), description), NAME_OPERAND) : NULL;
    unsigned length = 0;
    const char *text = name ? LLVMGetMDString(name, &length) : ir_name(function);
    g_autofree char *copy = g_strndup(text, name ? length : strlen(text));
    return g_intern_string(copy);
}

const char *ir_text(LLVMValueRef string_variable)
{
    LLVMValueRef contents = LLVMGetInitializer(string_variable);
    size_t length = 0;
    return LLVMIsAConstantDataArray(contents) ? LLVMGetAsString(contents, &length) : "";
}

LLVMValueRef ir_callee(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
}

const char *ir_callee_name(LLVMValueRef instruction)
{
    LLVMValueRef callee = ir_callee(instruction);
    return callee ? ir_name(callee) : "";
}

bool ir_is_entry(const ir_unit *unit, LLVMValueRef function)
{
    for (guint i = 0; i < unit->entries->len; i++) {
        if (((const ir_entry *)unit->entries->pdata[i])->function == function) {
            return true;
        }
    }
    return false;
}

uint64_t ir_size_bytes(const ir_unit *unit, LLVMTypeRef type)
{
    return LLVMABISizeOfType(LLVMGetModuleDataLayout(unit->module), type);
}

LLVMValueRef ir_function_of(LLVMValueRef instruction)
{
    return LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction));
}

LLVMMetadataRef ir_location_of(LLVMValueRef instruction)
{
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    LLVMMetadataRef function = LLVMGetSubprogram(ir_function_of(instruction));
    if (location || !function) {
        return location;
    }
    return LLVMDIBuilderCreateDebugLocation(LLVMGetGlobalContext(), LLVMDISubprogramGetLine(function), 0, function,
                                            NULL);
}

static const char *path_of(LLVMMetadataRef location, unsigned *length)
{
    LLVMMetadataRef file = location ? LLVMDIScopeGetFile(LLVMDILocationGetScope(location)) : NULL;
    *length = 0;
    return file ? LLVMDIFileGetFilename(file, length) : "";
}

char *ir_path_of(LLVMMetadataRef location)
{
    unsigned length = 0;
    const char *path = path_of(location, &length);
    return g_strndup(path, length);
}

static bool is_in_folder(LLVMMetadataRef location, const char *folder)
{
    unsigned length = 0;
    const char *path = path_of(location, &length);
    size_t folder_length = strlen(folder);
    return length > folder_length && path[folder_length] == '/' && memcmp(path, folder, folder_length) == 0;
}

bool ir_in_header(const ir_unit *unit, LLVMValueRef instruction)
{
    LLVMMetadataRef location = ir_location_of(instruction);
    for (char **folder = unit->header_folders; *folder; folder++) {
        if (is_in_folder(location, *folder)) {
            return true;
        }
    }
    return false;
}

bool ir_in_file(LLVMValueRef instruction, const char *path_suffix)
{
    g_autofree char *path = ir_path_of(ir_location_of(instruction));
    return g_str_has_suffix(path, path_suffix);
}

bool ir_under_tensor_api(const ir_unit *unit, LLVMValueRef instruction)
{
    for (LLVMMetadataRef at = ir_location_of(instruction); at; at = LLVMDILocationGetInlinedAt(at)) {
        if (is_in_folder(at, unit->tensor_api_folder)) {
            return true;
        }
    }
    return false;
}

static void add_indices(const ir_unit *unit, LLVMValueRef indexing, ir_place *place)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(indexing);
    for (int i = 1; i < LLVMGetNumOperands(indexing); i++) {
        LLVMValueRef index = LLVMGetOperand(indexing, i);
        if (!LLVMIsAConstantInt(index)) {
            place->is_constant = false;
            return;
        }
        int64_t number = LLVMConstIntGetSExtValue(index);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            place->offset_bytes += (int64_t)LLVMOffsetOfElement(LLVMGetModuleDataLayout(unit->module), type, number);
            type = LLVMStructGetTypeAtIndex(type, number);
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            place->offset_bytes += (int64_t)(number * ir_size_bytes(unit, type));
        }
    }
}

ir_place ir_place_of(const ir_unit *unit, LLVMValueRef pointer)
{
    ir_place place = {pointer, .is_constant = true};
    while (LLVMIsAGetElementPtrInst(place.base) ||
           (LLVMIsAConstantExpr(place.base) && LLVMGetConstOpcode(place.base) == LLVMGetElementPtr)) {
        add_indices(unit, place.base, &place);
        place.base = LLVMGetOperand(place.base, 0);
    }
    return place;
}

void ir_move_before(const ir_unit *unit, LLVMValueRef instruction)
{
    LLVMPositionBuilderBefore(unit->builder, instruction);
    LLVMSetCurrentDebugLocation2(unit->builder, ir_location_of(instruction));
}

void ir_move_to_start(const ir_unit *unit, LLVMValueRef function)
{
    ir_move_before(unit, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
}

LLVMBasicBlockRef ir_start_inline_function(const ir_unit *unit, LLVMValueRef function)
{
    LLVMSetLinkage(function, LLVMInternalLinkage);
    ir_add_attribute(function, "alwaysinline", 0);
    LLVMSetCurrentDebugLocation2(unit->builder, NULL);
    return LLVMAppendBasicBlock(function, "");
}

LLVMValueRef ir_build_call(const ir_unit *unit, LLVMTypeRef result, const char *name, LLVMValueRef *arguments)
{
    enum { MOST_ARGUMENTS = 8 };
    LLVMTypeRef types[MOST_ARGUMENTS];
    unsigned count = 0;
    for (; arguments && arguments[count]; count++) {
        types[count] = LLVMTypeOf(arguments[count]);
    }
    LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
    LLVMValueRef function = LLVMGetNamedFunction(unit->module, name);
    if (!function) {
        function = LLVMAddFunction(unit->module, name, type);
    }
    return LLVMBuildCall2(unit->builder, type, function, arguments, count, "");
}

void ir_call_before_returns(const ir_unit *unit, LLVMValueRef function, const char *name, LLVMValueRef *arguments)
{
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; block = LLVMGetNextBasicBlock(block)) {
        if (LLVMIsAReturnInst(LLVMGetBasicBlockTerminator(block))) {
            ir_move_before(unit, LLVMGetBasicBlockTerminator(block));
            ir_build_call(unit, LLVMVoidType(), name, arguments);
        }
    }
}

LLVMValueRef ir_build_core(const ir_unit *unit)
{
    return ir_build_call(unit, ir_pointer_type(), CORE_FUNCTION, NULL);
}

LLVMValueRef ir_build_offset(const ir_unit *unit, LLVMValueRef pointer, uint64_t offset_bytes)
{
    return LLVMBuildGEP2(unit->builder, LLVMInt8Type(), pointer, VALUES(ir_int64(offset_bytes)), 1, "");
}

LLVMValueRef ir_build_field(const ir_unit *unit, LLVMValueRef pointer, uint64_t offset_bytes)
{
    return LLVMBuildLoad2(unit->builder, LLVMInt64Type(), ir_build_offset(unit, pointer, offset_bytes), "");
}

LLVMValueRef ir_string(const ir_unit *unit, const char *text)
{
    LLVMValueRef contents = LLVMConstString(text, strlen(text), false);
    LLVMValueRef variable = LLVMAddGlobal(unit->module, LLVMTypeOf(contents), "");
    LLVMSetInitializer(variable, contents);
    LLVMSetGlobalConstant(variable, true);
    LLVMSetLinkage(variable, LLVMPrivateLinkage);
    return variable;
}

LLVMValueRef ir_int32(int value)
{
    return LLVMConstInt(LLVMInt32Type(), value, true);
}

LLVMValueRef ir_int64(uint64_t value)
{
    return LLVMConstInt(LLVMInt64Type(), value, false);
}

LLVMTypeRef ir_pointer_type(void)
{
    return LLVMPointerTypeInContext(LLVMGetGlobalContext(), 0);
}

unsigned ir_attribute_kind(const char *name)
{
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

void ir_add_attribute(LLVMValueRef function, const char *name, uint64_t value)
{
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(LLVMGetGlobalContext(), ir_attribute_kind(name), value));
}

LLVMTypeRef ir_by_value_type(LLVMValueRef function_or_call, unsigned position)
{
    unsigned kind = ir_attribute_kind("byval");
    LLVMAttributeRef attribute = LLVMIsAFunction(function_or_call)
                                     ? LLVMGetEnumAttributeAtIndex(function_or_call, position + 1, kind)
                                     : LLVMGetCallSiteEnumAttribute(function_or_call, position + 1, kind);
    return attribute ? LLVMGetTypeAttributeValue(attribute) : NULL;
}

// With no target, so that the code and its counts do not depend on the host's processor.
void ir_run_passes(const ir_unit *unit, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef error = LLVMRunPasses(unit->module, passes, NULL, options);
    if (error) {
        g_error("%s", LLVMGetErrorMessage(error));
    }
    LLVMDisposePassBuilderOptions(options);
}
