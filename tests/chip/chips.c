#include "tests/chip/chips.h"

#include <inttypes.h>

aicsim_platform *open_chip(const char *name_or_path)
{
    char *error = NULL;
    aicsim_platform *platform = aicsim_platform_open(name_or_path, &error);
    cr_assert_not_null(platform, "%s", error);
    return platform;
}

char *write_chip(const char *name, const char *text)
{
    g_autofree char *folder = scratch_folder();
    g_autofree char *quoted = g_strdelimit(g_strdup(text), "'", '"');
    return write_file(folder, name, quoted);
}

void assert_not_opened(const char *name_or_path, const char *const *parts)
{
    g_autofree char *error = NULL;
    cr_assert_null(aicsim_platform_open(name_or_path, &error), "%s opened", name_or_path);
    for (; *parts; parts++) {
        assert_contains(error, *parts);
    }
}

static char *answers(const aicsim_platform *platform)
{
    static uint32_t (*const counts[])(const aicsim_platform *) = {
        aicsim_get_cur_npu_arch,
        aicsim_get_core_num,
        aicsim_get_core_num_aic,
        aicsim_get_core_num_aiv,
        aicsim_get_core_num_vector,
        aicsim_get_vec_reg_len,
        aicsim_get_lib_api_workspace_size,
        aicsim_get_res_cube_group_workspace_size,
        aicsim_get_res_group_barrier_workspace_size,
    };
    GString *text = g_string_new(aicsim_platform_name(platform));
    g_string_append_printf(text, " version %d, %g MHz, counts", (int)aicsim_get_soc_version(platform),
                           aicsim_platform_clock_mhz(platform));
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_string_append_printf(text, " %u", counts[i](platform));
    }
    for (int memory = AICSIM_MEM_L0_A; memory <= AICSIM_MEM_BT; memory++) {
        g_string_append_printf(text, ", %" PRIu64 " at %" PRIu64, aicsim_get_core_mem_size(platform, memory),
                               aicsim_get_core_mem_bw(platform, memory));
    }
    return g_string_free(text, false);
}

void assert_same_answers(const aicsim_platform *got, const aicsim_platform *want)
{
    g_autofree char *got_text = answers(got);
    g_autofree char *want_text = answers(want);
    cr_assert_str_eq(got_text, want_text, "got  %s\nwant %s", got_text, want_text);
}

char *reference_path(const char *relative_path)
{
    char *path = g_build_filename(SOURCE_ROOT, "../shared", relative_path, NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        g_free(path);
        cr_skip_test("there is no ../shared/%s", relative_path);
    }
    return path;
}
