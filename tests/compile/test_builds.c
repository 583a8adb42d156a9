// The builds for the two kinds of core, the files that go into them, and the scalar work that they count.
#include "tests/compile/probe.h"

#include <criterion/criterion.h>

static void expect_kind(kernel_module *module, const char *name, int cube_ratio, int vector_ratio)
{
    g_autofree char *error = NULL;
    const kernel_entry *entry = kernel_find_entry(module, name, &error);
    cr_assert(entry, "%s", error);
    cr_expect(entry->cube_ratio == cube_ratio && entry->vector_ratio == vector_ratio, "%s is (%d, %d)", name,
              entry->cube_ratio, entry->vector_ratio);
}

static kernel_module *load(const char *name, const char *text)
{
    g_autofree char *error = NULL;
    kernel_module *module = probe_load(name, text, &error);
    cr_assert(module, "%s", error);
    return module;
}

Test(builds, a_bare_entry_gets_the_kinds_that_it_reaches)
{
    g_autoptr(kernel_module) module =
        load("k.cpp", "#include \"kernel_operator.h\"\n"
                      "using namespace AscendC;\n"
                      "__aicore__ inline void unused(__cbuf__ half *) { __ca__ half a[256]; }\n"
                      "template <TPosition At> __aicore__ void fetch(GM_ADDR x) {\n"
                      "    TPipe pipe; TQue<At, 1> queue; GlobalTensor<half> from;\n"
                      "    pipe.InitBuffer(queue, 1, 512);\n"
                      "    from.SetGlobalBuffer((__gm__ half *)x);\n"
                      "    DataCopy(queue.template AllocTensor<half>(), from, 256);\n"
                      "}\n"
                      "__global__ __aicore__ void nothing() {}\n"
                      "__global__ __aicore__ void to_ub(GM_ADDR x) { fetch<TPosition::VECIN>(x); }\n"
                      "__global__ __aicore__ void to_l1(GM_ADDR x) { fetch<TPosition::A1>(x); }\n"
                      "__global__ __aicore__ void dead(GM_ADDR x) { if (sizeof x == 1) fetch<TPosition::A1>(x); }\n"
                      "__global__ __aicore__ void partners(GM_ADDR x) {\n"
                      "    if ASCEND_IS_AIV { CrossCoreSetFlag<2, PIPE_MTE3>(0); return; }\n"
                      "    CrossCoreWaitFlag(0); fetch<TPosition::A1>(x);\n"
                      "}\n"
                      "template <pipe_t Pipe> void only_on_950() { set_intra_block(Pipe, 0); }\n"
                      "__global__ __aicore__ void both(GM_ADDR x) {\n"
                      "    if ASCEND_IS_AIC { fetch<TPosition::A1>(x); } else { fetch<TPosition::VECIN>(x); }\n"
                      "}\n");
    expect_kind(module, "nothing", 0, 1);
    expect_kind(module, "to_ub", 0, 1);
    expect_kind(module, "to_l1", 1, 0);
    expect_kind(module, "dead", 0, 1);
    expect_kind(module, "partners", 1, 2);
    expect_kind(module, "both", 1, 2);
}

Test(builds, each_kind_of_core_has_its_own_macros_and_classes)
{
    g_autoptr(kernel_module) module =
        load("k.cpp", "#if defined(__DAV_C220_CUBE__) && defined(__DAV_CUBE__) && __CCE_AICORE__ == 220\n"
                      "struct Side { __forceinline__ [aicore] const char *name() { return \"cube\"; } };\n"
                      "#elif defined(__DAV_C220_VEC__) && defined(__DAV_VEC__) && defined(__NPU_DEVICE__)\n"
                      "struct Side { [host, aicore] const char *name() { return \"vector\"; } };\n"
                      "#endif\n"
                      "template <int Core> void say() { printf(\"%s %d\", Side().name(), Core); }\n"
                      "#define ENTRY(kind, name) __global__ kind void name() { say<g_coreType>(); }\n"
                      "ENTRY(__cube__, on_cube) ENTRY(__vector__, on_vector)\n");
    g_autofree char *cube = probe_invoke(module, "on_cube", NULL, false);
    g_autofree char *vector = probe_invoke(module, "on_vector", NULL, false);
    cr_expect_str_eq(cube, "print cube 1");
    cr_expect_str_eq(vector, "print vector 2");
}

Test(builds, a_name_means_what_the_language_says)
{
    g_autofree char *log = probe_log("k.cpp", "__ubuf__ int tile[64];\n"
                                              "namespace other { __ubuf__ short tile[16]; }\n"
                                              "struct Shape { int bytes() const { return sizeof tile; } int tile; };\n"
                                              "static const int max = 3;\n"
                                              "__global__ __vector__ void k() {\n"
                                              "    printf(\"%d %d\\n\", Shape().bytes(), max);\n"
                                              "    other::tile[1] = 0;\n"
                                              "}\n");
    cr_expect_str_eq(log, "print 4 3\narray tile UB 32\nwrite tile+2 2\n");
}

Test(builds, c_has_the_maths_that_needs_no_header_unless_it_brings_its_own)
{
    g_autofree char *log =
        probe_log("k.c", "static int max(int a, int b) { return 100; }\n"
                         "__global__ __vector__ void k(void) {\n"
                         "    int n = block_idx;\n"
                         "    printf(\"%d %d %d %g\", min(n, 2U), max(n, 9), abs(-n), sqrt(3.f * n));\n"
                         "}\n");
    cr_expect_str_eq(log, "print 2 100 3 3");
}

Test(builds, host_code_in_a_kernel_file_is_neither_run_nor_linked)
{
    const char *kernel = "__global__ __vector__ void k(int n) { printf(\"kernel\"); }\n"
                         "int elsewhere(void);\n"
                         "void launch(void *stream) { k<<<8, 0, stream>>>(elsewhere()); }\n";
    g_autofree char *with_objects = g_strconcat(kernel, "static int made_early = elsewhere();\n", NULL);
    g_autoptr(kernel_module) in_c = load("k.c", kernel), in_cpp = load("k.cce", with_objects);
    g_autofree char *c_log = probe_invoke(in_c, NULL, (uint64_t[]){0}, false);
    g_autofree char *cpp_log = probe_invoke(in_cpp, NULL, (uint64_t[]){0}, false);
    cr_expect_str_eq(c_log, "print kernel");
    cr_expect_str_eq(cpp_log, "print kernel");
}

Test(builds, the_users_scalar_work_is_counted_by_kind)
{
    g_autoptr(kernel_module) module = load("k.c", "__global__ __vector__ void k(int n, int divisor) {\n"
                                                  "    int whole = 1; float real = 1;\n"
                                                  "    for (int i = 0; i < n; i++) {\n"
                                                  "        whole = whole * whole / divisor;\n"
                                                  "        real = (real + (float)whole) / 3;\n"
                                                  "        real = aicsim_bfloat16_value(aicsim_bfloat16_bits(real));\n"
                                                  "    }\n"
                                                  "    printf(\"%d %d\", whole, real > 0);\n"
                                                  "}\n");
    uint64_t before[AICSIM_OPERATION_COUNT];
    g_free(probe_invoke(module, NULL, (uint64_t[]){1000, 1}, false));
    memcpy(before, probe_operations(), sizeof before);
    g_free(probe_invoke(module, NULL, (uint64_t[]){1001, 1}, false));
    // One more turn: i++ and i < n, the jump back, and one of each in the body. Our conversions are not the user's
    // work.
    const uint64_t one_turn[AICSIM_OPERATION_COUNT] = {
        [AICSIM_OPERATION_INTEGER] = 2, [AICSIM_OPERATION_MULTIPLY] = 1,     [AICSIM_OPERATION_DIVIDE] = 1,
        [AICSIM_OPERATION_FLOAT] = 1,   [AICSIM_OPERATION_FLOAT_DIVIDE] = 1, [AICSIM_OPERATION_CONVERT] = 1,
        [AICSIM_OPERATION_BRANCH] = 1};
    for (int kind = 0; kind < AICSIM_OPERATION_COUNT; kind++) {
        uint64_t counted = probe_operations()[kind] - before[kind];
        cr_expect_eq(counted, one_turn[kind], "kind %d: %lu", kind, counted);
    }
    cr_expect_eq(before[AICSIM_OPERATION_DIVIDE], 1000);
}

static uint64_t on_vector_core(G_GNUC_UNUSED aicsim_builtin which)
{
    return 0;
}

Test(builds, an_instance_of_a_template_is_made_for_the_entry_that_names_it)
{
    const kernel_source source = {SOURCE_ROOT "/tests/compile/kernels/scalar_code.cpp", .entry = "by_value<int32_t,10>",
                                  .architecture = &isa_arch_2201};
    g_autofree char *error = NULL;
    g_autoptr(kernel_module) module = kernel_load(&source, &(aicsim_runtime){.builtin = on_vector_core}, &error);
    const kernel_entry *entry = module ? kernel_find_entry(module, source.entry, &error) : NULL;
    cr_assert(entry, "%s", error);
    int32_t pair[] = {1, 2}, wide[] = {1, 2, 3, 4, 5, 6}, y[2];
    kernel_invoke(entry, (uint64_t[]){(uintptr_t)pair, (uintptr_t)y, (uintptr_t)wide, 3});
    cr_expect(y[0] == 23 && y[1] == 6);
}

// Compilers instantiate a template at the end of the file, so real headers get away with this.
Test(builds, headers_that_need_the_rest_of_the_file_compile_with_it)
{
    g_autofree char *folder = scratch_folder(), *error = NULL;
    g_autofree char *path = write_file(folder, "k.cpp",
                                       "struct Late;\n"
                                       "template <class T> int size_of();\n"
                                       "int (*const measure)() = size_of<Late>;\n"
                                       "#include \"size_of.h\"\n"
                                       "#include <stdlib.h>\n"
                                       "struct Late { char bytes[12]; };\n"
                                       "__global__ __vector__ void k() {}\n");
    g_free(write_file(folder, "size_of.h", "template <class T> int size_of() { return sizeof(T); }\n"));
    g_autoptr(kernel_module) module = probe_load_file(path, NULL, &error);
    cr_expect(module, "%s", error);
}
