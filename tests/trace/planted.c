#include "tests/trace/planted.h"

#include <criterion/criterion.h>

static const char vector_c[] =
    "#include \"c_api/asc_simd.h\"\n"
    "__global__ __vector__ void kernel(__gm__ float *x, __gm__ int32_t *y, int fault) {\n"
    "    __ubuf__ float a[128], b[128], sum[128];\n"
    "    __ubuf__ int32_t whole[128];\n"
    "    asc_init();\n"
    "    asc_copy_gm2ub_sync(a, x, fault == 7 ? 256 : 512); // short load\n"
    "    asc_duplicate_sync(b, 0.25f, 128);\n"
    "    asc_set_vector_mask(0, ~0ULL);\n"
    "    asc_add(sum, a, fault == 1 ? a : b, 2, 1, 1, 1, 8, fault == 2 ? 0 : 8, 8); asc_sync(); // operand, stride\n"
    "    asc_set_vector_mask(0, fault == 5 ? 0xffffffff : ~0ULL); // mask\n"
    "    asc_add(sum, sum, b, 2, 1, 1, 1, 8, 8, 8); asc_sync();\n"
    "    if (fault == 6) {\n"
    "        asc_sub_sync(b, b, b, 128);\n"
    "        asc_div_sync(b, b, b, 128); // zero by zero\n"
    "        asc_add_sync(sum, sum, b, 128);\n"
    "    }\n"
    "    if (fault == 4) asc_float2int32_rna_sync(whole, sum, 128); // rounding\n"
    "    else asc_float2int32_rn_sync(whole, sum, 128);\n"
    "    asc_copy_ub2gm_sync(y, whole, fault == 3 ? 480 : 512); // tail\n"
    "}\n";

static const char vector_cpp[] =
    "#include \"kernel_operator.h\"\n"
    "using namespace AscendC;\n"
    "extern \"C\" __global__ __vector__ void kernel(GM_ADDR x, GM_ADDR y, int fault) {\n"
    "    TPipe pipe;\n"
    "    GlobalTensor<float> in; in.SetGlobalBuffer((__gm__ float *)x);\n"
    "    GlobalTensor<int32_t> out; out.SetGlobalBuffer((__gm__ int32_t *)y);\n"
    "    TBuf<TPosition::VECCALC> first, second, sums, wholes;\n"
    "    pipe.InitBuffer(first, 512);\n"
    "    pipe.InitBuffer(second, 512);\n"
    "    pipe.InitBuffer(sums, 512);\n"
    "    pipe.InitBuffer(wholes, 512);\n"
    "    auto a = first.Get<float>(), b = second.Get<float>(), sum = sums.Get<float>();\n"
    "    auto whole = wholes.Get<int32_t>();\n"
    "    DataCopy(a, in, 128);\n"
    "    Duplicate(b, 0.25f, 128);\n"
    "    PipeBarrier<PIPE_ALL>();\n"
    "    Add(sum, a, fault == 1 ? a : b, 64, 2, {1, 1, 1, 8, uint8_t(fault == 2 ? 0 : 8), 8}); // operand, stride\n"
    "    PipeBarrier<PIPE_ALL>();\n"
    "    Add(sum, sum, b, fault == 5 ? 32 : 64, 2, {1, 1, 1, 8, 8, 8}); // mask\n"
    "    PipeBarrier<PIPE_ALL>();\n"
    "    Cast(whole, sum, fault == 4 ? RoundMode::CAST_ROUND : RoundMode::CAST_RINT, 128); // rounding\n"
    "    PipeBarrier<PIPE_ALL>();\n"
    "    DataCopy(out, whole, fault == 3 ? 120 : 128); // tail\n"
    "}\n";

static const char cube_c[] =
    "#include \"c_api/asc_simd.h\"\n"
    "__global__ __cube__ void kernel(__gm__ half *a, __gm__ half *b, __gm__ float *c, int fault) {\n"
    "    __cbuf__ half a1[512], b1[512];\n"
    "    __ca__ half a0[512];\n"
    "    __cb__ half b0[512];\n"
    "    __cc__ float sums[256];\n"
    "    asc_init();\n"
    "    asc_copy_gm2l1_nd2nz_sync(a1, a, 1, 16, 32, 0, fault == 2 ? 16 : 32, 16, 1, 0); // stride\n"
    "    asc_copy_gm2l1_nd2nz_sync(b1, b, 1, 16, 32, 0, 32, 16, 1, 0);\n"
    "    asc_copy_l12l0a_sync(a0, a1, 0, 2, 1, 0);\n"
    "    asc_copy_l12l0b_sync(b0, fault == 1 ? a1 : b1, 0, 2, 1, 0); // operand\n"
    "    asc_mmad_sync(sums, a0, b0, 16, fault == 3 ? 24 : 32, 16, 0, false, false, true); // tail\n"
    "    asc_set_l0c_copy_params(1, 1, 1);\n"
    "    asc_copy_l0c2gm_sync(c, sums, 16, 16, 16, 16, 0, NoQuant, 0, false, true);\n"
    "}\n";

static const char cube_cpp[] =
    "#include \"kernel_operator.h\"\n"
    "using namespace AscendC;\n"
    "extern \"C\" __global__ __cube__ void kernel(GM_ADDR a, GM_ADDR b, GM_ADDR c, int fault) {\n"
    "    TPipe pipe;\n"
    "    GlobalTensor<half> aGm, bGm; GlobalTensor<float> cGm;\n"
    "    aGm.SetGlobalBuffer((__gm__ half *)a); bGm.SetGlobalBuffer((__gm__ half *)b);\n"
    "    cGm.SetGlobalBuffer((__gm__ float *)c);\n"
    "    LocalTensor<half> a1(TPosition::A1, 0, 512), b1(TPosition::B1, 1024, 512);\n"
    "    LocalTensor<half> a0(TPosition::A2, 0, 512), b0(TPosition::B2, 0, 512);\n"
    "    LocalTensor<float> sums(TPosition::CO1, 0, 256);\n"
    "    DataCopy(a1, aGm, Nd2NzParams(1, 16, 32, 0, fault == 2 ? 16 : 32, 16, 1, 0)); // stride\n"
    "    DataCopy(b1, bGm, Nd2NzParams(1, 16, 32, 0, 32, 16, 1, 0));\n"
    "    PipeBarrier<PIPE_ALL>();\n"
    "    LoadData2DParams both; both.repeatTimes = 2; both.srcStride = 1;\n"
    "    LoadData(a0, a1, both);\n"
    "    LoadData(b0, fault == 1 ? a1 : b1, both); // operand\n"
    "    PipeBarrier<PIPE_ALL>();\n"
    "    MmadParams sizes; sizes.m = 16; sizes.k = 32; sizes.n = 16;\n"
    "    Mmad(sums, a0, b0, sizes);\n"
    "    PipeBarrier<PIPE_ALL>();\n"
    "    Fixpipe(cGm, sums, FixpipeParamsV220(16, fault == 3 ? 12 : 16, 16, 16, false)); // tail\n"
    "}\n";

static void write_bytes(const char *folder, const char *name, const void *bytes, size_t size_bytes)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    cr_assert(g_file_set_contents(path, bytes, (gssize)size_bytes, NULL));
}

static char *write_planted(bool is_cpp, const char *source, const char *tensors)
{
    char *folder = scratch_folder();
    const char *name = is_cpp ? "kernel.cpp" : "kernel.c";
    g_autofree char *text = g_strdup_printf(
        "{'format': 1, 'kernel': '%s', 'params': {'fault': 0}, 'args': [%s, {'name': 'fault', 'value': '$fault'}]}",
        name, tensors);
    g_free(write_file(folder, name, source));
    g_free(write_file(folder, "case.json", g_strdelimit(text, "'", '"')));
    return folder;
}

char *vector_case(bool is_cpp)
{
    char *folder =
        write_planted(is_cpp, is_cpp ? vector_cpp : vector_c,
                      "{'name': 'x', 'dtype': 'fp32', 'shape': [128], 'file': 'x.bin'},"
                      "{'name': 'y', 'dtype': 'int32', 'shape': [8, 16], 'output': true, 'expect': 'y.bin'}");
    float x[128];
    int32_t y[128];
    for (int i = 0; i < 128; i++) {
        x[i] = (float)i;
        y[i] = i + i % 2;
    }
    write_bytes(folder, "x.bin", x, sizeof x);
    write_bytes(folder, "y.bin", y, sizeof y);
    return folder;
}

char *cube_case(bool is_cpp)
{
    char *folder =
        write_planted(is_cpp, is_cpp ? cube_cpp : cube_c,
                      "{'name': 'a', 'dtype': 'fp16', 'shape': [16, 32], 'file': 'a.bin'},"
                      "{'name': 'b', 'dtype': 'fp16', 'shape': [16, 32], 'file': 'b.bin'},"
                      "{'name': 'c', 'dtype': 'fp32', 'shape': [16, 16], 'output': true, 'expect': 'c.bin'}");
    _Float16 a[16][32], b[16][32];
    float c[16][16];
    for (int row = 0; row < 16; row++) {
        for (int k = 0; k < 32; k++) {
            a[row][k] = (_Float16)(32 * row + k);
            b[row][k] = k % 16 == row;
            c[row][k % 16] = (float)(64 * row + 2 * (k % 16) + 16);
        }
    }
    write_bytes(folder, "a.bin", a, sizeof a);
    write_bytes(folder, "b.bin", b, sizeof b);
    write_bytes(folder, "c.bin", c, sizeof c);
    return folder;
}

command_output *run_planted(const char *folder, int fault, const char *const *words)
{
    g_autofree char *setting = g_strdup_printf("fault=%d", fault);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "run", "case.json", "--set", setting, NULL);
    for (; words && *words; words++) {
        g_strv_builder_add(builder, *words);
    }
    g_auto(GStrv) all = g_strv_builder_end(builder);
    return run_command(folder, (const char *const *)all);
}
