#include "sim/compile/build.h"

#include "sim/base/data.h"
#include "sim/base/error.h"
#include "sim/base/path.h"
#include "sim/compile/compiler.h"
#include "sim/compile/explain.h"
#include "sim/compile/token_pass.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

// Raise it when the token pass changes what it writes.
enum { TOKEN_PASS_VERSION = 4 };

// Columns would be those of the preprocessed text.
#define COMMON_FLAGS "-fPIC -pipe -ffp-contract=off -fno-show-column"
#define C_FLAGS "-std=gnu11 -Werror=implicit-function-declaration -Werror=int-conversion -Werror=return-type"
#define CPP_FLAGS "-std=gnu++17 -Wno-unknown-attributes"

// The level is fixed because it decides how many scalar accesses there are. At this one, and with the options for each
// compiler below, calls are neither merged nor turned into jumps, so that each keeps its own line.
#define DEVICE_FLAGS                                                                                                   \
    "-O1 -gdwarf-4 -fsanitize=thread -fno-optimize-sibling-calls -fno-builtin -fno-strict-aliasing -fwrapv "           \
    "-fno-finite-loops -fno-delete-null-pointer-checks -fstack-clash-protection -fno-stack-protector "                 \
    "-fvisibility=hidden -U_FORTIFY_SOURCE -D__AICSIM_TOKEN_PASS__ -Wno-format"
#define DEVICE_C_FLAGS "-fgnu89-inline -Werror=incompatible-pointer-types"
#define GCC_FLAGS                                                                                                      \
    "-fmax-errors=5 -fno-diagnostics-show-caret -ftrack-macro-expansion=0 -fno-var-tracking -fno-gnu-unique"
#define GCC_DEVICE_C_FLAGS "-Werror=discarded-qualifiers"
#define CLANG_FLAGS                                                                                                    \
    "-ferror-limit=5 -fno-caret-diagnostics -Qunused-arguments -Wno-void-ptr-dereference -Wno-unused-value "           \
    "-mllvm -tsan-instrument-read-before-write -mllvm -enable-tail-merge=false -mllvm -simplifycfg-sink-common=false " \
    "-mllvm -simplifycfg-hoist-common=false"

// Without the default libraries, the sanitizer's runtime stays out.
#define DEVICE_LINK_FLAGS                                                                                              \
    "-nodefaultlibs -Wl,-z,defs,-Bsymbolic,-u,aicsim_shim_runtime,--as-needed "                                        \
    "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=memcmp,--wrap=__assert_fail,--wrap=exit "                   \
    "-Wl,--wrap=clock -lm -lc -lgcc"
// A whole program keeps the C library's own.
#define KERNEL_LINK_FLAGS "-Wl,--wrap=printf,--wrap=puts,--wrap=putchar,--wrap=abort"
// Its threads may outlive `main`, so it is never unloaded.
#define PROGRAM_LINK_FLAGS "-Wl,-u,aicsim_program_entry,-z,nodelete"
#define CPP_LINK_FLAGS "-lstdc++ -lgcc_s"

typedef struct {
    build_kind kind;
    bool is_cpp, for_cube;
    char *path;
    char *shim;
    GStrv include_folders;
    const char *const *defines;
    host_compiler compiler;
} build_job;

static void job_clear(build_job *job)
{
    g_free(job->path);
    g_free(job->shim);
    g_strfreev(job->include_folders);
    compiler_clear(&job->compiler);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(build_job, job_clear)

static GStrv include_folders(build_kind kind)
{
    const char *const *names =
        kind == BUILD_HOST_STEP ? WORDS("host", "kernels") : WORDS("device", "generated", "kernels");
    g_autoptr(GStrvBuilder) folders = g_strv_builder_new();
    for (; *names; names++) {
        g_autofree char *folder = data_path(*names);
        g_strv_builder_add(folders, folder);
    }
    return g_strv_builder_end(folders);
}

static void add_flags(GStrvBuilder *arguments, bool wanted, const char *flags)
{
    if (wanted) {
        g_auto(GStrv) each = g_strsplit(flags, " ", -1);
        g_strv_builder_addv(arguments, (const char **)each);
    }
}

static void add_language_flags(GStrvBuilder *arguments, const build_job *job)
{
    bool on_device = job->kind != BUILD_HOST_STEP, is_clang = job->compiler.is_clang;
    add_flags(arguments, true, COMMON_FLAGS);
    add_flags(arguments, true, job->is_cpp ? CPP_FLAGS : C_FLAGS);
    add_flags(arguments, true, is_clang ? CLANG_FLAGS : GCC_FLAGS);
    add_flags(arguments, true, on_device ? DEVICE_FLAGS : "-O1");
    // Only a kernel's entry needs its parameters described, and those of the C++ library take long.
    add_flags(arguments, on_device, job->kind == BUILD_KERNEL ? "-g" : "-g1");
    add_flags(arguments, on_device && !job->is_cpp, DEVICE_C_FLAGS);
    add_flags(arguments, on_device && !job->is_cpp && !is_clang, GCC_DEVICE_C_FLAGS);
}

static GStrv preprocessor_arguments(const build_job *job)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    add_language_flags(arguments, job);
    for (char **folder = job->include_folders; *folder; folder++) {
        g_strv_builder_add_many(arguments, "-I", *folder, NULL);
    }
    for (const char *const *define = job->defines; define && *define; define++) {
        g_strv_builder_add_many(arguments, "-D", *define, NULL);
    }
    add_flags(arguments, job->kind == BUILD_KERNEL,
              job->for_cube ? "-D__DAV_CUBE__ -D__DAV_C220_CUBE__" : "-D__DAV_VEC__ -D__DAV_C220_VEC__");
    if (job->kind != BUILD_HOST_STEP) {
        g_autofree char *builtins = data_path("device/aicsim/builtins.h");
        g_strv_builder_add_many(arguments, "-include", builtins, NULL);
    }
    g_strv_builder_add_many(arguments, "-E", "-x", job->is_cpp ? "c++" : "c", job->path, NULL);
    return g_strv_builder_end(arguments);
}

static GStrv compiler_arguments(const build_job *job, const char *input, const char *output)
{
    g_autoptr(GStrvBuilder) arguments = g_strv_builder_new();
    add_language_flags(arguments, job);
    g_strv_builder_add_many(arguments, "-shared", "-o", output, input, job->shim, NULL);
    add_flags(arguments, true, job->kind == BUILD_HOST_STEP ? "-Wl,-Bsymbolic -lm" : DEVICE_LINK_FLAGS);
    add_flags(arguments, job->kind == BUILD_KERNEL, KERNEL_LINK_FLAGS);
    add_flags(arguments, job->is_cpp, CPP_LINK_FLAGS);
    if (job->kind == BUILD_PROGRAM) {
        g_autofree char *script = data_path("device/aicsim/program.ld");
        add_flags(arguments, true, PROGRAM_LINK_FLAGS);
        g_strv_builder_add_many(arguments, "-T", script, NULL);
    }
    return g_strv_builder_end(arguments);
}

// The compiler's family is not known yet, and its identity stands for the options that depend on it.
static char *cache_key(const build_job *job)
{
    g_auto(GStrv) preprocessing = preprocessor_arguments(job);
    g_auto(GStrv) compiling = compiler_arguments(job, "", "");
    g_autofree char *first = g_strjoinv("\n", preprocessing), *second = g_strjoinv("\n", compiling);
    const char *search_path = g_getenv("CPATH");
    return g_strdup_printf("%s %d\n%s\n%s\n%s\n%s\n%s", AICSIM_VERSION, TOKEN_PASS_VERSION, job->compiler.identity,
                           CLANG_FLAGS, search_path ? search_path : "", first, second);
}

// Beside the files that were read, those that would be read instead of a bundled one if the user made a copy.
static GPtrArray *list_inputs(const build_job *job, const GPtrArray *files)
{
    GPtrArray *inputs = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *source_folder = g_path_get_dirname(job->path);
    g_ptr_array_add(inputs, g_strdup(job->shim));
    for (guint i = 0; i < files->len; i++) {
        const char *file = files->pdata[i];
        if (g_file_test(file, G_FILE_TEST_IS_REGULAR)) {
            g_ptr_array_add(inputs, g_strdup(file));
        }
        for (char **folder = job->include_folders; *folder; folder++) {
            if (g_str_has_prefix(file, *folder)) {
                g_ptr_array_add(inputs, g_build_filename(source_folder, file + strlen(*folder), NULL));
            }
        }
    }
    return inputs;
}

static GBytes *compile_text(const build_job *job, const GString *text, char **error)
{
    g_autoptr(GError) problem = NULL;
    g_autofree char *folder = g_dir_make_tmp("aicsim-XXXXXX", &problem);
    if (!folder) {
        fail(error, "cannot compile %s: %s", job->path, problem->message);
        return NULL;
    }
    g_autofree char *input = g_build_filename(folder, job->is_cpp ? "kernel.ii" : "kernel.i", NULL);
    g_autofree char *output = g_build_filename(folder, "kernel.so", NULL);
    g_auto(GStrv) arguments = compiler_arguments(job, input, output);
    g_autofree char *said = NULL;
    char *object = NULL;
    size_t size_bytes = 0;
    if (g_file_set_contents_full(input, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_CONSISTENT, 0600, &problem) &&
        (said = compiler_run(&job->compiler, (const char *const *)arguments, error))) {
        g_file_get_contents(output, &object, &size_bytes, &problem);
    }
    if (problem) {
        fail(error, "cannot compile %s: %s", job->path, problem->message);
    }
    g_unlink(input);
    g_unlink(output);
    g_rmdir(folder);
    return object ? g_bytes_new_take(object, size_bytes) : NULL;
}

static bool compile(build_job *job, const char *key, compiled_object *compiled, char **error)
{
    int64_t started_us = g_get_real_time();
    if (!compiler_ask_version(&job->compiler, error)) {
        return false;
    }
    g_auto(GStrv) arguments = preprocessor_arguments(job);
    g_autofree char *preprocessed = compiler_run(&job->compiler, (const char *const *)arguments, error);
    if (!preprocessed) {
        return false;
    }
    g_autoptr(token_list) list = tokens_read(preprocessed, strlen(preprocessed));
    g_autoptr(GString) text = job->kind == BUILD_HOST_STEP ? token_pass_host_step(list)
                              : job->kind == BUILD_PROGRAM ? token_pass_program(list, error)
                                                           : token_pass_kernel(list, job->is_cpp, error);
    GBytes *object = text ? compile_text(job, text, error) : NULL;
    if (!object) {
        return false;
    }
    *compiled = (compiled_object){object, g_strdup(job->compiler.version)};
    g_autoptr(GPtrArray) inputs = list_inputs(job, list->files);
    cache_store(key, compiled, inputs, started_us);
    return true;
}

bool build_object(const kernel_source *source, build_kind kind, compiled_object *compiled, char **error)
{
    if (g_access(source->path, R_OK) != 0 || !g_file_test(source->path, G_FILE_TEST_IS_REGULAR)) {
        return fail(error, "cannot read %s: %s", source->path,
                    g_access(source->path, R_OK) != 0 ? g_strerror(errno) : "it is not a file");
    }
    g_auto(build_job) job = {
        .kind = kind == BUILD_CUBE_KERNEL ? BUILD_KERNEL : kind,
        .for_cube = kind == BUILD_CUBE_KERNEL,
        .is_cpp = kind == BUILD_PROGRAM || !g_str_has_suffix(source->path, ".c"),
        .path = path_tidy(source->path),
        .shim = data_path("generated/libaicsim-shim.a"),
        .include_folders = include_folders(kind),
        .defines = source->defines,
    };
    if (!compiler_find(&job.compiler, error)) {
        return false;
    }
    g_autofree char *key = cache_key(&job);
    if (cache_find(key, compiled) || compile(&job, key, compiled, error)) {
        return true;
    }
    if (error) {
        g_autofree char *said = *error, *device = data_path("device"), *generated = data_path("generated");
        *error = explain_compile_error(said, WORDS(device, generated));
    }
    return false;
}
