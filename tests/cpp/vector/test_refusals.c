#include "tests/cpp/support/entries.h"

#include <criterion/criterion.h>

Test(refusals, what_a_card_would_drop_is_a_finding_at_its_line)
{
    static const struct {
        const char *kind, *text, *line;
    } scenes[] = {
        {"unsupported", "from float to int32_t with CAST_NONE", "Cast(whole"},
        {"unsupported", "from float to uint8_t with CAST_RINT", "Cast(bits"},
        {"range", "the last 36 of these 100", "Compare(bits, x"},
        {"unsupported", "only with CMPMODE::EQ", "Compare(bits, whole"},
        {"range", "src1 is a tensor", "Select(x, bits, x, x"},
        {"range", "src1 is a scalar", "Select(x, bits, x, 0"},
        {"range", "256", "Abs("},
        {"range", "src1Pattern is 0", "GatherMask("},
        {"range", "hSize * wSize is 9", "TRANSPOSE_NCHW2NHWC"},
        {"alignment", "inside an element of 4 bytes", "Gather(x"},
        {"unsupported", "for a type of 16 bits", "Transpose(x, x, bits, {})"},
    };
    for (size_t scene = 0; scene < G_N_ELEMENTS(scenes); scene++) {
        g_autoptr(cJSON) report = RUN_ENTRY("vector/refusals.cpp", "misuse", SCALAR(scene));
        assert_finding(report, scenes[scene].kind, scenes[scene].text, "vector/refusals.cpp", scenes[scene].line);
    }
}

Test(refusals, a_type_that_the_chip_lacks_does_not_compile)
{
    g_autofree char *folder = scratch_folder();
    g_free(write_file(folder, "kernel.cpp",
                      "#include \"kernel_operator.h\"\n"
                      "extern \"C\" __global__ __vector__ void entry()\n"
                      "{\n"
                      "    AscendC::LocalTensor<bfloat16_t> x;\n"
                      "    AscendC::Add(x, x, x, 16);\n"
                      "}\n"));
    g_free(write_file(folder, "case.json", "{\"format\": 1, \"kernel\": \"kernel.cpp\", \"blocks\": 1, \"args\": []}"));
    g_autoptr(command_output) output = run_command(folder, WORDS("run", "case.json"));
    cr_assert_eq(output->status, 2);
    assert_contains(output->err, "kernel.cpp:5");
    assert_contains(output->err, "Add takes half, float, int16_t or int32_t");
    assert_contains(output->err, "is_number<bfloat16_t>");
    cr_assert_null(strstr(output->err, "asc_add"), "%s", output->err);
}
