#include "tests/case/cases.h"

char *write_json(const char *folder, const char *name, const char *text)
{
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    return write_file(folder, name, quoted);
}

char *write_bytes(const char *folder, const char *name, const void *bytes, size_t size_bytes)
{
    char *path = g_build_filename(folder, name, NULL);
    cr_assert(g_file_set_contents_full(path, bytes, (gssize)size_bytes, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
    return path;
}

char *write_npy(const char *folder, const char *name, int version, const char *header, const void *data,
                size_t size_bytes)
{
    g_autoptr(GString) file = g_string_new("\x93NUMPY");
    g_string_append_len(file, (char[]){(char)version, 0}, 2);
    uint32_t header_bytes = strlen(header) + 1;
    g_string_append_len(file, (const char *)&header_bytes, version == 1 ? 2 : 4);
    g_string_append_printf(file, "%s\n", header);
    g_string_append_len(file, data, (gssize)size_bytes);
    return write_bytes(folder, name, file->str, file->len);
}

char *write_library(const char *folder, const char *name, const char *source)
{
    static const char include_flag[] = "-I" SOURCE_ROOT "/sim/include";
    g_free(write_file(folder, "library.c", source));
    g_autoptr(command_output) output =
        run_program(folder, WORDS("cc", "-shared", "-fPIC", include_flag, "library.c", "-o", name));
    cr_assert_eq(output->status, 0, "%s", output->err);
    return g_build_filename(folder, name, NULL);
}

case_plan *plan_of_case(const aicsim_case *definition, char **error)
{
    char *unexpected = NULL;
    g_autoptr(aicsim_platform) platform = aicsim_platform_open(NULL, NULL);
    case_plan *plan = plan_create(definition, platform, error ? error : &unexpected);
    cr_assert_null(unexpected, "%s", unexpected);
    return plan;
}

case_plan *plan_of(const char *name, char **error)
{
    char *unexpected = NULL;
    g_autoptr(aicsim_case) definition = aicsim_case_open(name, error ? error : &unexpected);
    cr_assert_null(unexpected, "%s", unexpected);
    return definition ? plan_of_case(definition, error) : NULL;
}

case_plan *plan_of_keys(const char *folder, const char *keys, char **error)
{
    g_autofree char *text = g_strdup_printf("{'format': 1, 'kernel': 'kernel.c', %s}", keys);
    g_autofree char *path = write_json(folder, "case.json", text);
    g_free(write_file(folder, "kernel.c", ""));
    return plan_of(path, error);
}

void *contents_of(const case_plan *plan, int tensor)
{
    char *error = NULL;
    void *contents = g_malloc(plan->tensors[tensor].size_bytes);
    cr_assert(plan_fill_tensor(plan, tensor, contents, &error), "%s", error);
    return contents;
}
