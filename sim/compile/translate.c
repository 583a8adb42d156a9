// Runs the compiler proper. The headers at the top of a C++ file take most of its time and seldom change, so they are
// precompiled. The cache knows them by their preprocessed text, which no macro or edit can make stale.
#include "sim/base/data.h"
#include "sim/compile/folders.h"
#include "sim/compile/job.h"
#include "sim/compile/sources_checksum.h"

typedef struct {
    const build_job *job;
    const source_text *read;
    const GString *text;
    const char *output;
} header_request;

static bool is_in_library(const build_job *job, const token *next)
{
    return next->in_system_header || folders_path_within_any(next->file, job->library_folders);
}

// The first token of the author's device code, in whichever file, once the tensor API is in. That is what gets edited,
// and each edit would make precompiled headers stale.
static int start_of_device_code(const build_job *job, const token_list *list)
{
    g_autofree char *tensor_api = data_path("device/ascendc"), *c_library = data_path("kernels/lib");
    int i = 0;
    while (i < list->count && !folders_path_within(list->tokens[i].file, tensor_api)) {
        i = token_after(list, i);
    }
    for (; i < list->count; i++) {
        const token *next = &list->tokens[i];
        if (token_is_any(list, i, WORDS("__aicore__", "__global__")) && !is_in_library(job, next) &&
            !folders_path_within(next->file, c_library)) {
            break;
        }
    }
    return i;
}

// The first token past the last library header that comes before the file's own code.
static int end_of_headers(const build_job *job, const source_text *read)
{
    const token_list *list = read->tokens;
    int end = 0, limit = start_of_device_code(job, list);
    for (int i = 0; i < limit && token_after(list, i) <= limit; i = token_after(list, i)) {
        int last = token_after(list, i) - 1;
        if (token_is(list, last, "}") && g_str_equal(list->tokens[last].file, read->path)) {
            break;
        }
        if (token_is_any(list, last, WORDS(";", "}")) && is_in_library(job, &list->tokens[last])) {
            end = last + 1;
        }
    }
    return end;
}

static bool make_headers(void *context, compiled_object *headers, char **error)
{
    const header_request *request = context;
    const build_job *job = request->job;
    g_autofree char *input = job_file_for(job, request->read->file_number, request->read->target, "h");
    if (!job_write_file(job, input, request->text->str, request->text->len, error)) {
        return false;
    }
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    flags_add_language(arguments, request->read);
    // Else the templates that the headers themselves use are instantiated again for every file.
    g_strv_builder_add(arguments, "-fpch-instantiate-templates");
    g_strv_builder_add_many(arguments, "-Xclang", "-fmodules-embed-all-files", "-Xclang", "-fno-pch-timestamp", NULL);
    g_strv_builder_add_many(arguments, "-Qunused-arguments", "-undef", "-o", request->output, "-x", "c++-header", input,
                            NULL);
    g_auto(GStrv) words = g_strv_builder_end(arguments);
    g_autofree char *said = tool_run((const char *const *)job->compiler.command, (const char *const *)words, error);
    return said && compiled_object_read(headers, request->output, error);
}

// False if they do not compile apart from the rest. The whole file then either does, or shows why not.
static bool precompile(const build_job *job, const source_text *read, int end, const char *output)
{
    g_autoptr(GString) text = tokens_write(read->tokens, 0, end);
    g_autoptr(GStrvBuilder) parts = g_strv_builder_new();
    g_strv_builder_add_many(parts, SOURCES_CHECKSUM, job->compiler.identity, NULL);
    flags_add_language(parts, read);
    g_auto(GStrv) settings = g_strv_builder_end(parts);
    g_autoptr(GString) key = g_string_new_len(text->str, (gssize)text->len);
    cache_key_add(key, (const char *const *)settings);

    g_auto(compiled_object) headers = {0};
    return cache_get(key->str, make_headers, &(header_request){job, read, text, output}, &headers, NULL) &&
           job_write_file(job, output, g_bytes_get_data(headers.object, NULL), g_bytes_get_size(headers.object), NULL);
}

bool translate(const build_job *job, const source_text *read, const char *before, const char *after, const char *output,
               char **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    flags_add_language(arguments, read);
    flags_add_debugging(arguments, job->kind);
    g_autofree char *headers = job_file_for(job, read->file_number, read->target, "pch");
    int first = read->is_cpp ? end_of_headers(job, read) : 0;
    if (first > 0 && precompile(job, read, first, headers)) {
        g_strv_builder_add_many(arguments, "-include-pch", headers, "-Xclang", "-fno-validate-pch", NULL);
    } else {
        first = 0;
    }
    g_autoptr(GString) text = tokens_write(read->tokens, first, read->tokens->count);
    g_string_append(g_string_prepend(text, before), after);
    g_autofree char *input = job_file_for(job, read->file_number, read->target, "source");
    if (!job_write_file(job, input, text->str, text->len, error)) {
        return false;
    }
    if (read->target != TARGET_HOST_STEP) {
        g_strv_builder_add(arguments, "-emit-llvm");
    }
    g_strv_builder_add_many(arguments, "-undef", "-c", "-o", output, "-x", read->is_cpp ? "c++" : "c", input, NULL);
    g_autofree char *said = job_run_compiler(job, read, text->str, arguments, error);
    job_remove(headers); // large, and a program has three for each file
    return said != NULL;
}
