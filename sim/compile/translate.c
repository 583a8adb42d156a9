// Runs the compiler proper. The headers at the top of a C++ file take most of its time and seldom change, so they are
// precompiled. The cache knows them by their preprocessed text, which no macro or edit can make stale.
#include "sim/compile/folders.h"
#include "sim/compile/job.h"
#include "sim/compile/sources_checksum.h"

#include <string.h>

// The first token past the last library header that comes before the file's own code.
static int end_of_headers(const build_job *job, const source_text *read)
{
    const token_list *list = read->tokens;
    int end = 0;
    for (int i = 0; i < list->count; i = token_after(list, i)) {
        int last = token_after(list, i) - 1;
        const token *next = &list->tokens[last];
        if (!token_is_any(list, last, WORDS(";", "}"))) {
            continue;
        }
        if (token_is(list, last, "}") && g_str_equal(next->file, read->path)) {
            break;
        }
        if (next->in_system_header || folders_path_within_any(next->file, job->library_folders)) {
            end = last + 1;
        }
    }
    return end;
}

static bool compile_text(const build_job *job, const source_text *read, const char *name, const GString *text,
                         const char *const *options, char **error)
{
    g_autofree char *input = job_write_file(job, name, text->str, text->len, error);
    if (!input) {
        return false;
    }
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    flags_add_language(arguments, job, read);
    g_strv_builder_addv(arguments, (const char **)options);
    g_strv_builder_add_many(arguments, "-undef", input, NULL);
    g_autofree char *output = job_run_compiler(job, arguments, read->tokens, error);
    return output != NULL;
}

static char *headers_key(const build_job *job, const source_text *read, const GString *text)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    flags_add_language(arguments, job, read);
    g_auto(GStrv) flags = g_strv_builder_end(arguments);
    g_autofree char *joined = g_strjoinv(" ", flags);
    return g_strjoin("\n", SOURCES_CHECKSUM, job->compiler.identity, joined, text->str, NULL);
}

// Returns the file's path, or NULL.
static char *precompile(const build_job *job, const source_text *read, int end, char **error)
{
    g_autoptr(GString) text = tokens_write(read->tokens, 0, end);
    g_autofree char *key = headers_key(job, read, text), *path = job_file(job, "headers.pch");
    g_auto(compiled_object) headers = {0};
    if (cache_find(key, &headers)) {
        return job_write_file(job, "headers.pch", g_bytes_get_data(headers.object, NULL),
                              g_bytes_get_size(headers.object), error);
    }
    // The result holds the text, but clang still objects if a different file has the name that the text had.
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA1, key, -1);
    if (!compile_text(job, read, name, text,
                      WORDS("-Xclang", "-fmodules-embed-all-files", "-Xclang", "-fno-pch-timestamp", "-o", path, "-x",
                            "c++-header"),
                      error) ||
        !compiled_object_read(&headers, path, error)) {
        return NULL;
    }
    cache_store(key, &headers, g_get_real_time());
    return g_steal_pointer(&path);
}

bool translate(const build_job *job, const source_text *read, const char *before, const char *after, const char *output,
               char **error)
{
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    int first = read->is_cpp ? end_of_headers(job, read) : 0;
    if (first > 0) {
        g_autofree char *headers = precompile(job, read, first, error);
        if (!headers) {
            return false;
        }
        g_strv_builder_add_many(options, "-include-pch", headers, "-Xclang", "-fno-validate-pch", NULL);
    }
    if (read->target != TARGET_HOST_STEP) {
        g_strv_builder_add(options, "-emit-llvm");
    }
    g_strv_builder_add_many(options, "-c", "-o", output, "-x", read->is_cpp ? "c++" : "c", NULL);
    g_auto(GStrv) words = g_strv_builder_end(options);
    g_autoptr(GString) text = tokens_write(read->tokens, first, read->tokens->count);
    g_string_append(g_string_prepend(text, before), after);
    return compile_text(job, read, "source", text, (const char *const *)words, error);
}
