// The ways in which people write a kernel.
#include "tests/compile/probe.h"

#include <criterion/criterion.h>

static void expect_log(const char *const *names, const char *text, const char *wanted)
{
    for (const char *const *name = names; *name; name++) {
        g_autofree char *log = probe_log(*name, text);
        cr_expect_str_eq(log, wanted, "%s gives:\n%s", *name, log);
    }
}

Test(spelling, arrays_keep_their_size_and_are_placed_once)
{
    expect_log(WORDS("k.c", "k.asc"),
               "typedef struct { float x[4]; } quad;\n"
               "__global__ __vector__ void k(void) {\n"
               "    for (int i = 0; i < 2; i++) {\n"
               "        __ubuf__ float a[2][16], *p = a[1], b[8];\n"
               "        quad a_quad = {{0}};\n"
               "        asc_abs(b, p, sizeof a + (int)a_quad.x[0]);\n"
               "    }\n"
               "    { int a = 3; printf(\"__ubuf__ a %d\\n\", a); }\n"
               "}\n",
               "array a UB 128\narray b UB 32\nasc_abs float>float b+0 a+64 128\nasc_abs float>float b+0 a+64 128\n"
               "print __ubuf__ a 3\n");
}

Test(spelling, plain_accesses_and_copies_are_seen)
{
    expect_log(WORDS("k.c", "k.cpp"),
               "#include <string.h>\n"
               "__global__ __vector__ void k(void) {\n"
               "    __ubuf__ int32_t a[64];\n"
               "    a[1] += 1;\n"
               "    asc_sync_pipe(PIPE_ALL);\n"
               "    memcpy(a + 32, a, 100);\n"
               "}\n",
               "array a UB 256\nread a+4 4\nwrite a+4 4\nasc_sync_pipe 6\nread a+0 100\nwrite a+128 100\n");
}

Test(spelling, cpp_has_templates_references_and_scoped_names)
{
    expect_log(
        WORDS("k.asc"),
        "namespace ops {\n"
        "template <class T, int N> struct Tile {\n"
        "    static constexpr int count = N;\n"
        "    __aicore__ inline void negate(__ubuf__ T (&data)[N]) { asc_mul_scalar(data, data, T(-1), count); }\n"
        "};\n"
        "}\n"
        "extern \"C\" __global__ __vector__ void k() {\n"
        "    constexpr int n = 32;\n"
        "    __ubuf__ int16_t a[n];\n"
        "    ops::Tile<int16_t, n>().negate(a);\n"
        "    static_assert(QuantMode_t::NoQuant == 0);\n"
        "    if constexpr (g_coreType == AscendC::AIV) { asc_sync_pipe(pipe_t::PIPE_V); }\n"
        "}\n",
        "array a UB 64\nasc_mul_scalar int16_t>int16_t a+0 a+0 0xffff 32\nasc_sync_pipe 1\n");
}

Test(spelling, an_entry_states_its_kind_or_its_memories_do)
{
    static const struct {
        const char *text;
        int cube_ratio, vector_ratio;
    } entries[] = {
        {"__cube__ __global__ __aicore__ void k(void) {}", 1, 0},
        {"__global__ __mix__(1, 1) void k(void) {}", 1, 1},
        {"__global__ __aicore__ void k(void) { __ubuf__ float a[8]; }", 0, 1},
        {"__global__ __aicore__ void k(void) { __cbuf__ float a[8]; }", 1, 0},
        {"__global__ __aicore__ void k(void) { __ubuf__ float a[8]; __ca__ float b[8]; }", 1, 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        g_autofree char *error = NULL;
        g_autoptr(kernel_module) module = probe_load("k.c", entries[i].text, &error);
        const kernel_entry *entry = module ? kernel_find_entry(module, "k", &error) : NULL;
        cr_assert(entry, "%s", error);
        cr_expect(entry->cube_ratio == entries[i].cube_ratio && entry->vector_ratio == entries[i].vector_ratio, "%s",
                  entries[i].text);
    }
}

Test(spelling, an_entry_may_state_its_kind_in_its_body)
{
    static const struct {
        const char *name;
        int cube_ratio, vector_ratio;
        bool mixed;
    } kinds[] = {{"AIV_ONLY", 0, 1, false},   {"AIC_ONLY", 1, 0, false},   {"MIX_AIV_1_0", 0, 1, true},
                 {"MIX_AIC_1_0", 1, 0, true}, {"MIX_AIC_1_1", 1, 1, true}, {"MIX_AIC_1_2", 1, 2, true}};
    g_autoptr(GString) text = g_string_new("#include \"kernel_operator.h\"\n");
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_string_append_printf(text, "__global__ __aicore__ void %s() { KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_%s); }\n",
                               kinds[i].name, kinds[i].name);
    }
    g_autofree char *error = NULL;
    g_autoptr(kernel_module) module = probe_load("k.asc", text->str, &error);
    cr_assert(module, "%s", error);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const kernel_entry *entry = kernel_find_entry(module, kinds[i].name, &error);
        cr_assert(entry, "%s", error);
        cr_expect(entry->cube_ratio == kinds[i].cube_ratio && entry->vector_ratio == kinds[i].vector_ratio &&
                      entry->mixed == kinds[i].mixed,
                  "%s", kinds[i].name);
    }
}

Test(spelling, the_headers_and_constants_that_the_vendor_names_are_there)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *const *group = WORDS("atomic", "cache_ctrl", "cube_compute", "cube_datamove", "misc",
                                          "scalar_compute", "sync", "sys_var", "vector_compute", "vector_datamove");
         *group; group++) {
        g_string_append_printf(text, "#include \"c_api/%s/%s.h\"\n", *group, *group);
    }
    g_string_append(text, "__global__ __vector__ void k(void) {\n"
                          "    asc_set_l13d_rpt(ASC_DEFAULT_LOAD3D_V2_CONFIG);\n"
                          "    asc_set_l0c_copy_params_config nd;\n"
                          "    nd.dst_nd_stride = 3;\n"
                          "    asc_set_ctrl(nd.config >> 32 | ASC_DEFAULT_LOAD3D_V2_CONFIG_VALUE);\n"
                          "}\n");
    expect_log(WORDS("k.c", "k.asc"), text->str, "asc_set_l13d_rpt 65536\nasc_set_ctrl 65539\n");
}

Test(spelling, an_absent_pattern_may_be_0_or_null)
{
    expect_log(WORDS("k.c", "k.asc"),
               "__global__ __vector__ void k(void) {\n"
               "    __ubuf__ uint32_t a[64];\n"
               "    asc_reduce(a, a, 0, 1, 1, 2, 8, 0);\n"
               "    asc_reduce(a, a, NULL, 1, 1, 2, 8, 0);\n"
               "}\n",
               "array a UB 256\nasc_reduce uint32_t>uint32_t a+0 a+0 host 1 1 2 8 0\n"
               "asc_reduce uint32_t>uint32_t a+0 a+0 host 1 1 2 8 0\n");
}

Test(spelling, a_file_saved_on_windows_keeps_its_lines)
{
    g_autofree char *folder = scratch_folder(), *error = NULL;
    g_autofree char *path = write_file(folder, "mes noyaux/é \"1\".c",
                                       "\xEF\xBB\xBF#include \"c_api/asc_simd.h\"\r\n// 向量\r\n"
                                       "__global__ __vector__ void k(void) {\r\n    asc_sync_pipe(PIPE_V);\r\n}");
    g_autoptr(kernel_module) module = probe_load_file(path, NULL, &error);
    cr_assert(module, "%s", error);
    g_autofree char *log = probe_invoke(module, NULL, NULL, true);
    cr_assert_str_eq(log, "asc_sync_pipe 1 @ é \"1\".c:4 k\n");
}

Test(spelling, c_linkage_is_accepted_in_c_too)
{
    expect_log(WORDS("k.c", "k.asc"),
               "extern \"C\" {\nstatic int three(void) { return 3; }\n}\n"
               "extern \"C\" __global__ __vector__ void k(void) { printf(\"%d\\n\", three()); }\n",
               "print 3\n");
}
