// The compiler's options. aicsim-lower does all the optimising of kernels and programs.
#include "sim/base/data.h"
#include "sim/compile/job.h"

#define COMMON_FLAGS                                                                                                   \
    "-O1 -fPIC -ffp-contract=off -ferror-limit=5 -ftemplate-backtrace-limit=0 -fdebug-compilation-dir=/"
#define C_FLAGS "-std=gnu11 -Werror=implicit-function-declaration -Werror=int-conversion -Werror=return-type"
// The vendor's clang is older, and lets `mm.template IterateAll(c)` pass.
#define CPP_FLAGS "-std=gnu++17 -Wno-missing-template-arg-list-after-template-kw"

#define LOWERED_FLAGS                                                                                                  \
    "-Xclang -disable-llvm-passes -gdwarf-4 -fwrapv -fno-finite-loops -fno-delete-null-pointer-checks "                \
    "-fno-strict-return -fstack-clash-protection -fno-stack-protector -fvisibility=hidden -U_FORTIFY_SOURCE "          \
    "-D__AICSIM_TOKEN_PASS__"
#define CORE_FLAGS "-fno-discard-value-names -fignore-exceptions -fno-threadsafe-statics -fno-math-errno"
#define CORE_C_FLAGS "-fgnu89-inline -Werror=incompatible-pointer-types"

#define CORE_MACROS "-D__CCE_AICORE__=220 -D__NPU_DEVICE__"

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

void flags_add_language(GStrvBuilder *arguments, const build_job *job, const source_text *read)
{
    bool for_core = read->target == TARGET_VECTOR || read->target == TARGET_CUBE;
    add_flags(arguments, true, COMMON_FLAGS);
    add_flags(arguments, true, read->is_cpp ? CPP_FLAGS : C_FLAGS);
    add_flags(arguments, read->target != TARGET_HOST_STEP, LOWERED_FLAGS);
    add_flags(arguments, read->target == TARGET_HOST, "-fno-strict-aliasing");
    add_flags(arguments, for_core, CORE_FLAGS);
    add_flags(arguments, for_core && !read->is_cpp, CORE_C_FLAGS);
    // Only a case needs an entry's parameters described, and the types of a program's host code take long.
    add_flags(arguments, job->kind == BUILD_KERNEL, "-g");
    // Without the second, a function into which nothing was inlined is not described at all.
    add_flags(arguments, job->kind == BUILD_PROGRAM, "-g1 -fdebug-info-for-profiling");
}

void flags_add_macros(GStrvBuilder *arguments, build_target target)
{
    add_flags(arguments, target == TARGET_VECTOR, CORE_MACROS " -D__DAV_VEC__ -D__DAV_C220_VEC__");
    add_flags(arguments, target == TARGET_CUBE, CORE_MACROS " -D__DAV_CUBE__ -D__DAV_C220_CUBE__");
    add_flags(arguments, target == TARGET_HOST, "-D__NPU_HOST__");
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
