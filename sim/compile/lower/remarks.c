// What aicsim-lower has to say about places in the source, in the form in which aicsim-diagnostics prints clang's
// errors.
#include "sim/compile/lower/steps.h"

#include <dlfcn.h>
#include <stdio.h>

static cJSON *describe(LLVMMetadataRef location, const char *text)
{
    g_autofree char *path = ir_path_of(location);
    cJSON *remark = cJSON_CreateObject();
    cJSON_AddStringToObject(remark, "file", path);
    cJSON_AddNumberToObject(remark, "line", location ? LLVMDILocationGetLine(location) : 0);
    cJSON_AddStringToObject(remark, "text", text);
    return remark;
}

static cJSON *describe_error(LLVMMetadataRef location, const char *text)
{
    cJSON *error = describe(location, text);
    cJSON *notes = cJSON_AddArrayToObject(error, "notes");
    while (location && (location = LLVMDILocationGetInlinedAt(location))) {
        cJSON_AddItemToArray(notes, describe(location, "called from here"));
    }
    return error;
}

void remarks_print(const cJSON *description)
{
    g_autofree char *text = cJSON_PrintUnformatted(description);
    puts(text);
}

void remarks_refuse(LLVMValueRef instruction, const char *text)
{
    cJSON *description = cJSON_CreateObject();
    cJSON_AddItemToArray(cJSON_AddArrayToObject(description, "errors"),
                         describe_error(ir_location_of(instruction), text));
    remarks_print(description);
    exit(EXIT_SUCCESS);
}

// An instruction that uses the value, itself or through a constant; or NULL. The list of uses ends with the earliest.
static LLVMValueRef user_of(LLVMValueRef value)
{
    LLVMValueRef found = NULL;
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use)) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAInstruction(user)) {
            found = user;
        } else if (!found && LLVMIsAConstantExpr(user)) {
            found = user_of(user);
        }
    }
    return found;
}

// The C and C++ libraries are loaded here too.
static void add_if_imported(cJSON *imports, LLVMValueRef global)
{
    const char *symbol = ir_name(global);
    if (!LLVMIsDeclaration(global) || !LLVMGetFirstUse(global) || g_str_has_prefix(symbol, "llvm.") ||
        g_str_has_prefix(symbol, "aicsim") || dlsym(RTLD_DEFAULT, symbol)) {
        return;
    }
    g_autofree char *name = ir_demangled_name(global);
    g_autofree char *text = g_strdup_printf("%s is declared, but no file of this build defines it", name);
    LLVMValueRef user = user_of(global);
    cJSON_AddItemToObject(imports, symbol, describe_error(user ? ir_location_of(user) : NULL, text));
}

cJSON *remarks_on_imports(const ir_unit *unit)
{
    cJSON *description = cJSON_CreateObject();
    cJSON *imports = cJSON_AddObjectToObject(description, "imports");
    for (LLVMValueRef next = LLVMGetFirstFunction(unit->module); next; next = LLVMGetNextFunction(next)) {
        add_if_imported(imports, next);
    }
    cJSON_AddBoolToObject(description, "calls_other_file", imports->child != NULL);
    for (LLVMValueRef next = LLVMGetFirstGlobal(unit->module); next; next = LLVMGetNextGlobal(next)) {
        add_if_imported(imports, next);
    }
    return description;
}
