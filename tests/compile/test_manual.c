#include "tests/support/harness.h"

#include <criterion/criterion.h>
#include <string.h>

Test(manual, the_call_reference_is_that_of_the_code)
{
    g_autofree char *folder = scratch_folder();
    g_autoptr(command_output) output = run_program(
        SOURCE_ROOT, WORDS((BUILD_ROOT "/isa/reference/generate-reference"), (BUILD_ROOT "/isa/header"), folder));
    cr_assert_eq(output->status, 0, "%s", output->err);
    g_autoptr(command_output) changes = run_program(SOURCE_ROOT, WORDS("diff", "-r", "docs/calls", folder));
    cr_assert_eq(changes->status, 0, "docs/calls is stale: run ./dev reference\n%s", changes->out);

    // The signature and the limit are those of the vendor's pages.
    g_autofree char *copies = read_file(folder, "copies.md");
    assert_contains(copies, "void asc_copy_gm2ub(__ubuf__ void *dst, __gm__ void *src, uint32_t size);");
    assert_contains(copies, "| `nValue`, `n_value` | The rows of a matrix | 0 to 16384 |");
    g_autofree char *cube = read_file(folder, "cube.md");
    assert_contains(cube, "| `asc_mmad` †, `mad` | cube | M | half→float,");
    assert_contains(cube, "MmadParams(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag,");
    assert_contains(cube, "void create_ca_matrix(__ca__ void *dst,");
    // The C library has a MatmulType and a MatmulConfig of its own.
    g_autofree char *matmul = read_file(folder, "matmul.md");
    assert_contains(matmul, "void MatmulClient::WaitIterateAll();");
    cr_assert_null(strstr(matmul, "bias_dtype"));
    g_autofree char *index = read_file(folder, "README.md");
    assert_contains(index, "**Communication and convolution:**\n`AllGather`");
}

Test(manual, the_cpp_kernel_runs)
{
    g_autofree char *folder = scratch_folder();
    cr_assert_eq(follow_manual("docs/kernels.md", folder), 1);
}
