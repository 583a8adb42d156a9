// The measured kernels are real ones: at small sizes they pass every check and compute what they should.
#include "tests/calibrate/study.h"

static void expect_right(const char *name, const char *const *settings, int outputs)
{
    g_autoptr(cJSON) report = report_of_case(name, settings, 0);
    assert_clean(report);
    cr_expect_eq(cJSON_GetArraySize(json_at(report, "outputs")), outputs, "%s", name);
    for (const cJSON *output = json_at(report, "outputs.0"); output; output = output->next) {
        cr_expect(cJSON_IsTrue(json_at(output, "checked")) && cJSON_IsTrue(json_at(output, "passed")), "%s", name);
    }
}

Test(kernels, the_adds)
{
    expect_right("silicon/add", WORDS("rows=96", "tile=4096", "buffers=1", "column_bands=8"), 1);
    expect_right("silicon/add", WORDS("rows=25", "cores=2", "tile=16256", "gate=compute", "layout=staggered"), 1);
    expect_right("silicon/add",
                 WORDS("rows=2", "cols=512", "cores=1", "tile=256", "buffers=1", "gate=compute", "scalar=true"), 1);
}

Test(kernels, the_copies)
{
    expect_right("silicon/copy", WORDS("rows=3072", "cols=256", "tile_cols=64"), 0);
    expect_right("silicon/copy", WORDS("to=L1", "rows=1536", "cols=255", "tile_cols=64"), 0);
    expect_right("silicon/nd2nz", WORDS("rows=1000", "cols=1024", "cores=16"), 1);
    expect_right("silicon/banks", NULL, 0);
}

Test(kernels, the_probes)
{
    expect_right("silicon/probe", WORDS("op=nd2nz", "cores=2", "count=2"), 1);
    expect_right("silicon/probe", WORDS("op=mmad", "cores=2", "count=2"), 1);
    expect_right("silicon/probe", WORDS("op=fixpipe", "cores=2", "count=2"), 1);
}

Test(kernels, the_matmuls)
{
    expect_right("silicon/basic_matmul", WORDS("m=512", "n=768", "k=1024", "core_m=128", "core_n=512", "passes=2"), 1);
    expect_right("silicon/basic_matmul/gelu", WORDS("m=256", "n=512", "k=512", "core_m=128", "core_n=512"), 1);
    expect_right("silicon/group_matmul", WORDS("groups=2", "group_rows=256", "n=1024", "k=256", "cores=2"), 1);
}

Test(kernels, the_queues_and_the_split_of_k)
{
    expect_right("silicon/queues", WORDS("op=add4", "cores=4"), 1);
    expect_right("silicon/queues", WORDS("op=relu", "dtype=fp32", "cores=5"), 1);
    expect_right("silicon/split_k", WORDS("m=384", "n=256", "k=1280", "cores=2", "single_core_n=128"), 1);
}

Test(kernels, the_loops)
{
    expect_right("silicon/vector_loops", WORDS("op=exp", "count=2"), 0);
    expect_right("silicon/vector_loops", WORDS("op=copy_through", "count=3", "span=2"), 0);
    expect_right("silicon/cube_loops", WORDS("op=matmul_then_barrier", "count=2"), 0);
    expect_right("silicon/spill", WORDS("cores=2", "atomic=true"), 0);
    expect_right("silicon/pitch", WORDS("cores=2", "panels=3", "k=512", "a_pitch=520", "n=128"), 0);
    expect_right("silicon/ping_pong", WORDS("cores=2", "count=3"), 0);
}
