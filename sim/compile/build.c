// Each file goes through the preprocessor, the token pass, clang and aicsim-lower once for each target that it needs.
// The linker then joins all those builds and the shim.
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/compile/job.h"
#include "sim/compile/sources_checksum.h"
#include "sim/compile/token_pass.h"

static bool compile_host_step(build_job *job, char **error)
{
    for (int number = 0; job->paths[number]; number++) {
        g_auto(source_text) read = {0};
        g_autofree char *object = job_file_for(job, number, TARGET_HOST_STEP, "o");
        if (!preprocess(job, number, TARGET_HOST_STEP, &read, error) || !translate(job, &read, "", "", object, error)) {
            return false;
        }
        cJSON_AddObjectToObject(job->host_objects, object);
    }
    return true;
}

static bool compile_device_code(build_job *job, char **error)
{
    cJSON *files = cJSON_AddArrayToObject(job->description, "files");
    for (int number = 0; job->paths[number]; number++) {
        cJSON *entries = json_append_object(files);
        bool is_host_alone =
            job->kind == BUILD_PROGRAM && !token_pass_defines_entry(job_host_text(job, number)->tokens);
        if (!is_host_alone && !cores_compile_file(job, number, entries, error)) {
            return false;
        }
    }
    return true;
}

// The body of a thread, which returns its error. Of the job it changes only `host_objects` and the edits of
// `host_texts`.
static void *compile_host_code(void *context)
{
    build_job *job = context;
    char *error = NULL;
    for (int number = 0; job->paths[number] && !error; number++) {
        cJSON_Delete(lowering_make_object(job, job_host_text(job, number), job->host_objects, &error));
    }
    return error;
}

static bool compile_program(build_job *job, char **error)
{
    if (!program_files_read(job, error)) {
        return false;
    }
    GThread *host_thread = g_thread_new("aicsim-compile", compile_host_code, job);
    g_autofree char *device_error = NULL;
    compile_device_code(job, &device_error);
    g_autofree char *host_error = g_thread_join(host_thread);
    if (host_error || device_error) {
        return fail(error, "%s", host_error ? host_error : device_error);
    }
    return job->has_main ||
           fail(error,
                "%s: a whole program needs a main: add the file that has it, or run the kernel alone from a case file",
                job->paths[0]);
}

static bool make_object(void *context, compiled_object *compiled, char **error)
{
    static bool (*const compile[])(build_job *, char **) = {
        [BUILD_KERNEL] = compile_device_code, [BUILD_PROGRAM] = compile_program, [BUILD_HOST_STEP] = compile_host_step};
    build_job *job = context;
    if (!job_make_folder(job, error) || !preprocess_write_prelude(job, error) || !compile[job->kind](job, error) ||
        !link_objects(job, compiled, error)) {
        return false;
    }
    compiled->description = json_valid_line(job->description);
    compiled->inputs = g_ptr_array_ref(job->inputs);
    return true;
}

char *kernel_compiler_identity(void)
{
    g_auto(host_compiler) compiler = {0};
    g_auto(GStrv) folders = preprocess_environment_folders();
    g_autofree char *searched = g_strjoinv(":", folders);
    return g_strjoin("\n", SOURCES_CHECKSUM, compiler_find(&compiler, NULL) ? compiler.identity : "", searched, NULL);
}

static char *cache_key(const build_job *job)
{
    g_autofree char *identity = kernel_compiler_identity();
    GString *key = g_string_new(NULL);
    g_string_printf(key, "%s\n%d %d\n", identity, job->kind, job->source->runs_long);
    if (job->source->architecture) {
        g_string_append_printf(key, "arch %d\n", job->source->architecture->number);
    }
    cache_key_add(key, (const char *const *)job->paths);
    cache_key_add(key, (const char *const *)job->include_folders);
    cache_key_add(key, job->source->defines);
    cache_key_add(key, WORDS(job->source->prelude));
    cache_key_add(key, WORDS(job->template_entry));
    return g_string_free(key, FALSE);
}

bool build_object(const kernel_source *source, build_kind kind, compiled_object *compiled, char **error)
{
    g_auto(build_job) job = {0};
    if (!job_init(&job, source, kind, error)) {
        return false;
    }
    g_autofree char *key = cache_key(&job);
    return cache_get(key, make_object, &job, compiled, error);
}
