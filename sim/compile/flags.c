// The compiler's options. aicsim-lower does all the optimising of kernels and programs.
#include "sim/base/data.h"
#include "sim/compile/job.h"

#define COMMON_FLAGS                                                                                                   \
    "-O1 -fPIC -ffp-contract=off -ferror-limit=5 -ftemplate-backtrace-limit=0 -fdebug-compilation-dir=/"
#define C_FLAGS "-std=gnu11 -Werror=implicit-function-declaration -Werror=int-conversion -Werror=return-type"
// The vendor's clang is older, and lets `mm.template IterateAll(c)` pass.
#define CPP_FLAGS "-std=gnu++17 -Wno-missing-template-arg-list-after-template-kw"

#define LOWERED_FLAGS                                                                                                  \
    "-Xclang -disable-llvm-passes -fwrapv -fno-finite-loops -fno-delete-null-pointer-checks "                          \
    "-fno-strict-return -fstack-clash-protection -fno-stack-protector -fvisibility=hidden -U_FORTIFY_SOURCE "          \
    "-D__AICSIM_TOKEN_PASS__"
#define CORE_FLAGS "-fno-discard-value-names -fignore-exceptions -fno-threadsafe-statics -fno-math-errno"
#define CORE_C_FLAGS "-fgnu89-inline -Werror=incompatible-pointer-types"

#define LOWERED_LINK_FLAGS                                                                                             \
    "-Wl,-z,defs,-u,aicsim_shim_runtime,-u,aicsim_shim_variables,--wrap=__assert_fail,--wrap=exit,--wrap=clock"
// A whole program keeps the C library's own.
#define KERNEL_LINK_FLAGS "-Wl,--wrap=printf,--wrap=puts,--wrap=putchar,--wrap=abort"
// Its threads may outlive `main`, so it is never unloaded.
#define PROGRAM_LINK_FLAGS "-Wl,-u,aicsim_program_entry,-z,nodelete"

static void add_flags(GStrvBuilder *arguments, bool wanted, const char *flags)
{
    if (wanted) {
        g_auto(GStrv) each = g_strsplit(flags, " ", -1);
        g_strv_builder_addv(arguments, (const char **)each);
    }
}

void flags_add_language(GStrvBuilder *arguments, const source_text *read)
{
    bool for_core = read->target == TARGET_VECTOR || read->target == TARGET_CUBE;
    add_flags(arguments, true, COMMON_FLAGS);
    add_flags(arguments, true, read->is_cpp ? CPP_FLAGS : C_FLAGS);
    add_flags(arguments, read->target != TARGET_HOST_STEP, LOWERED_FLAGS);
    add_flags(arguments, read->target == TARGET_HOST, "-fno-strict-aliasing");
    add_flags(arguments, for_core, CORE_FLAGS);
    add_flags(arguments, for_core && !read->is_cpp, CORE_C_FLAGS);
}

void flags_add_debugging(GStrvBuilder *arguments, build_kind kind)
{
    // Only a case needs an entry's parameters described, and the types of a program's host code take long.
    add_flags(arguments, kind == BUILD_KERNEL, "-gdwarf-4 -g");
    // Without the second, a function into which nothing was inlined is not described at all.
    add_flags(arguments, kind == BUILD_PROGRAM, "-gdwarf-4 -g1 -fdebug-info-for-profiling");
}

void flags_add_macros(GStrvBuilder *arguments, const isa_architecture *architecture, build_target target)
{
    if (target == TARGET_HOST_STEP) {
        return;
    }
    g_autoptr(GString) macros = g_string_new(NULL);
    g_string_printf(macros, "-D__AICSIM_ARCH__=%d", architecture->number);
    if (target == TARGET_HOST) {
        g_string_append(macros, " -D__NPU_HOST__");
    } else {
        const char *kind = target == TARGET_CUBE ? "CUBE" : "VEC";
        g_string_append_printf(macros, " -D__NPU_DEVICE__ -D__CCE_AICORE__=%d -D__DAV_%s__ -D__DAV_C%d_%s__",
                               architecture->core_version, kind, architecture->core_version, kind);
    }
    add_flags(arguments, true, macros->str);
}

void flags_add_link(GStrvBuilder *arguments, const build_job *job)
{
    add_flags(arguments, true, "-shared -Wl,-Bsymbolic,--as-needed -lm");
    add_flags(arguments, job->kind != BUILD_HOST_STEP, LOWERED_LINK_FLAGS);
    add_flags(arguments, job->kind == BUILD_KERNEL, KERNEL_LINK_FLAGS);
    add_flags(arguments, job->has_cpp, "-lstdc++");
    if (job->kind == BUILD_PROGRAM) {
        g_autofree char *script = data_path("device/aicsim/program.ld");
        add_flags(arguments, true, PROGRAM_LINK_FLAGS);
        // For the platform queries. The worker answers to the library's name.
        g_autofree char *library = data_path("../libaicsim.so.0");
        g_strv_builder_add_many(arguments, "-T", script, library, NULL);
    }
}
