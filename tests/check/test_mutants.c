// Drops each flag and barrier of the bundled kernels in turn. `test-check --verbose` shows the counts.
#include "tests/check/mutants.h"

#include <criterion/criterion.h>

static void mutate(const char *name, const char *const *settings)
{
    mutant_count count = drop_each_sync(&(mutated_case){name, settings});
    cr_assert_gt(count.reported, 0);
    cr_log_info("%s: %d mutants reported, %d called needless", name, count.reported, count.needless);
}

Test(mutants, elementwise)
{
    mutate("elementwise", WORDS("elements=8192", "tile=1024", "cores=2", "buffers=1"));
    mutate("elementwise", WORDS("elements=8192", "tile=1024", "cores=2", "buffers=2", "op=gelu", "dtype=bf16"));
    mutate("elementwise", WORDS("elements=8192", "tile=1024", "cores=2", "buffers=2", "op=mul", "dtype=bf16"));
}

Test(mutants, matmul)
{
    mutate("matmul", WORDS("m=128", "n=128", "k=512", "cores=1", "base_m=32", "base_n=64", "base_k=64", "config=MDL",
                           "step_ka=2", "step_kb=2", "unit_flag=true"));
    mutate("matmul", WORDS("m=64", "n=128", "k=256", "cores=1", "base_m=32", "base_n=64", "base_k=64", "config=NORM",
                           "dtype=int8", "out_dtype=fp16", "scale=per_channel", "bias_dtype=int32", "unit_flag=false"));
    mutate("matmul/matmul_38", NULL);
    mutate("matmul/matmul_43", NULL);
    mutate("matmul/matmul_44", WORDS("chain_route=GM"));
}
