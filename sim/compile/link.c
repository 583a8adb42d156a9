// Joins the objects of a build and the shim into a shared object.
#include "sim/base/data.h"
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/compile/explain.h"
#include "sim/compile/job.h"

// `last_option` may be NULL.
static bool run_linker(const build_job *job, const char *shim, const char *output, const char *last_option,
                       char **error)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    g_autofree const char **of_host = json_keys(job->host_objects), **of_cores = json_keys(job->core_objects);
    g_strv_builder_addv(arguments, of_host);
    g_strv_builder_addv(arguments, of_cores);
    g_strv_builder_add_many(arguments, shim, "-o", output, NULL);
    flags_add_link(arguments, job);
    g_strv_builder_add_many(arguments, "-Qunused-arguments", last_option, NULL);
    g_auto(GStrv) words = g_strv_builder_end(arguments);
    g_autofree char *said = tool_run((const char *const *)job->compiler.command, (const char *const *)words, error);
    return said != NULL;
}

// A link that lets symbols stay undefined shows which do. Those that a library has come with "@" and a version.
static GStrv list_undefined(const build_job *job, const char *shim, const char *output)
{
    g_autofree char *listed = NULL;
    if (run_linker(job, shim, output, "-Wl,-z,undefs", NULL)) {
        listed = tool_run(WORDS("nm", "--dynamic", "--undefined-only", "--format=just-symbols"), WORDS(output), NULL);
    }
    return g_strsplit(listed ? listed : "", "\n", -1);
}

static void add_undefined(cJSON *errors, const cJSON *objects, GStrv undefined)
{
    for (const cJSON *imports = json_first(objects); imports; imports = imports->next) {
        for (const cJSON *import = json_first(imports); import; import = import->next) {
            if (g_strv_contains((const char *const *)undefined, import->string)) {
                cJSON_AddItemToArray(errors, cJSON_Duplicate(import, true));
            }
        }
    }
}

bool link_objects(build_job *job, compiled_object *compiled, char **error)
{
    g_autofree char *shim =
        data_path(job->kind == BUILD_HOST_STEP ? "tools/libaicsim-host-shim.a" : "tools/libaicsim-shim.a");
    g_autofree char *output = job_file(job, "kernel.so"), *said = NULL;
    job_add_input(job, shim);
    if (run_linker(job, shim, output, NULL, &said)) {
        return compiled_object_read(compiled, output, error);
    }
    g_auto(GStrv) undefined = list_undefined(job, shim, output);
    g_autoptr(cJSON) errors = cJSON_CreateArray();
    add_undefined(errors, job->host_objects, undefined);
    add_undefined(errors, job->core_objects, undefined);
    g_autofree char *explained = explain_errors(job, NULL, errors);
    return *explained ? fail(error, "%s", explained) : fail(error, "cannot link %s:\n%s", job->paths[0], said);
}
