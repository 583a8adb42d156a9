// Drops each flag and barrier of the bundled kernels in turn. `test-check --verbose` shows the counts.
#include "tests/check/mutants.h"

#include <criterion/criterion.h>

// Shapes are small, but go round each ring of buffers more than once.
#define MUTATE(test, name, ...)                                                                                        \
    Test(mutants, test)                                                                                                \
    {                                                                                                                  \
        mutant_count count = drop_each_sync(name, WORDS(__VA_ARGS__));                                                 \
        cr_assert_gt(count.failed, 0);                                                                                 \
        cr_log_info("%s: %d mutants fail, %d draw a warning or a note, %d were called needless", #test, count.failed,  \
                    count.reported, count.needless);                                                                   \
    }

MUTATE(add_with_one_buffer, "elementwise", "elements=8192", "tile=1024", "cores=2", "buffers=1")
MUTATE(gelu, "elementwise", "elements=8192", "tile=1024", "cores=2", "buffers=2", "op=gelu", "dtype=bf16")
MUTATE(widened_product, "elementwise", "elements=8192", "tile=1024", "cores=2", "buffers=2", "op=mul", "dtype=bf16")
MUTATE(matmul_with_unit_flags, "matmul", "m=128", "n=128", "k=512", "cores=1", "base_m=32", "base_n=64", "base_k=64",
       "config=MDL", "step_ka=2", "step_kb=2", "unit_flag=true")
MUTATE(matmul_with_bias_and_scales, "matmul", "m=96", "n=136", "k=256", "cores=1", "base_m=32", "base_n=64",
       "base_k=64", "config=NORM", "dtype=int8", "out_dtype=fp16", "scale=per_channel", "bias_dtype=int32",
       "unit_flag=false")
MUTATE(split_k, "matmul", "m=256", "n=512", "k=192", "out_dtype=fp32", "split_k=3", "cores=2", "base_m=128",
       "base_n=128", "base_k=32")
MUTATE(chain_through_l1, "matmul/matmul_43", "chain_route=L1")
MUTATE(chain_through_gm, "matmul/matmul_44", "chain_route=GM")
MUTATE(concat, "concat/Concat_test_6", "cores=2")
MUTATE(concat_with_arithmetic, "concat/exp_concat_dim4_float32", "cores=2", "op_after=sqrt")
MUTATE(paged_attention, "paged_attention", "lengths=[600,300,48]", "cores=1", "step_keys=128")
MUTATE(paged_attention_with_split_keys, "paged_attention", "lengths=[900]", "cores=2", "step_keys=128", "kv_splits=2")
MUTATE(softmax, "softmax", "rows=64", "columns=200", "tile_rows=8", "cores=1")
MUTATE(rms_norm, "rms_norm", "rows=64", "columns=200", "tile_rows=8", "cores=1")
MUTATE(matmul_gelu, "matmul_gelu", "m=256", "n=256", "k=256", "base_m=64", "base_n=128", "cores=1")
MUTATE(starter, "starter", "n=20000", "cores=1")
