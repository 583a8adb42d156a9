// aicsim-diagnostics prints the errors in a file of clang's --serialize-diagnostics as JSON. It is a program of its own
// so that only a compile that fails loads libclang.
#include <cJSON.h>
#include <clang-c/Index.h>
#include <stdio.h>
#include <stdlib.h>

static void add_text(cJSON *object, const char *key, CXString text)
{
    cJSON_AddStringToObject(object, key, clang_getCString(text) ? clang_getCString(text) : "");
    clang_disposeString(text);
}

static cJSON *describe(CXDiagnostic diagnostic)
{
    CXFile file = NULL;
    unsigned line = 0, offset = 0;
    clang_getFileLocation(clang_getDiagnosticLocation(diagnostic), &file, &line, NULL, &offset);
    cJSON *described = cJSON_CreateObject();
    add_text(described, "file", clang_getFileName(file));
    cJSON_AddNumberToObject(described, "line", line);
    cJSON_AddNumberToObject(described, "offset", offset); // in the file that was really read, whatever #line says
    cJSON_AddBoolToObject(described, "is_fatal", clang_getDiagnosticSeverity(diagnostic) == CXDiagnostic_Fatal);
    add_text(described, "text", clang_getDiagnosticSpelling(diagnostic));
    add_text(described, "option", clang_getDiagnosticOption(diagnostic, NULL));
    cJSON *notes = cJSON_AddArrayToObject(described, "notes");
    CXDiagnosticSet children = clang_getChildDiagnostics(diagnostic);
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(children); i++) {
        cJSON_AddItemToArray(notes, describe(clang_getDiagnosticInSet(children, i)));
    }
    return described;
}

int main(int argc, char **argv)
{
    CXDiagnosticSet all = argc == 2 ? clang_loadDiagnostics(argv[1], NULL, NULL) : NULL;
    if (!all) {
        fputs("aicsim-diagnostics is a part of aicsim, which runs it when a kernel does not compile\n", stderr);
        return EXIT_FAILURE;
    }
    cJSON *errors = cJSON_CreateArray();
    for (unsigned i = 0; i < clang_getNumDiagnosticsInSet(all); i++) {
        CXDiagnostic next = clang_getDiagnosticInSet(all, i);
        if (clang_getDiagnosticSeverity(next) >= CXDiagnostic_Error) {
            cJSON_AddItemToArray(errors, describe(next));
        }
    }
    char *text = cJSON_PrintUnformatted(errors);
    puts(text);
    free(text);
    cJSON_Delete(errors);
    return EXIT_SUCCESS;
}
