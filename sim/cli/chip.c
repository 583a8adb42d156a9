#include "aicsim/platform.h"
#include "sim/base/json.h"
#include "sim/cli/options.h"

#include <inttypes.h>
#include <stdio.h>

static const struct {
    const char *name;
    aicsim_core_mem_type type;
    bool has_bandwidth;
} memories[] = {
    {"UB", AICSIM_MEM_UB, false},     {"L1", AICSIM_MEM_L1, false},     {"L0_A", AICSIM_MEM_L0_A, false},
    {"L0_B", AICSIM_MEM_L0_B, false}, {"L0_C", AICSIM_MEM_L0_C, false}, {"L2", AICSIM_MEM_L2, true},
    {"HBM", AICSIM_MEM_HBM, true},    {"BT", AICSIM_MEM_BT, false},     {"FB", AICSIM_MEM_FB, false},
};

static const struct {
    const char *key, *query_name;
    uint32_t (*query)(const aicsim_platform *platform);
} counts[] = {
    {"npu_arch", "GetCurNpuArch", aicsim_get_cur_npu_arch},
    {"core_num", "GetCoreNum", aicsim_get_core_num},
    {"core_num_aic", "GetCoreNumAic", aicsim_get_core_num_aic},
    {"core_num_aiv", "GetCoreNumAiv", aicsim_get_core_num_aiv},
    {"core_num_vector", "GetCoreNumVector", aicsim_get_core_num_vector},
    {"vec_reg_len", "GetVecRegLen", aicsim_get_vec_reg_len},
    {"lib_api_workspace_size", "GetLibApiWorkSpaceSize", aicsim_get_lib_api_workspace_size},
    {"res_cube_group_workspace_size", "GetResCubeGroupWorkSpaceSize", aicsim_get_res_cube_group_workspace_size},
    {"res_group_barrier_workspace_size", "GetResGroupBarrierWorkSpaceSize",
     aicsim_get_res_group_barrier_workspace_size},
};

static const char *soc_version_of(const aicsim_platform *platform)
{
    return aicsim_soc_version_name(aicsim_get_soc_version(platform));
}

static void add_answers(cJSON *object, const aicsim_platform *platform)
{
    cJSON_AddStringToObject(object, "name", aicsim_platform_name(platform));
    cJSON_AddBoolToObject(object, "can_run", aicsim_platform_can_run(platform, NULL));
    cJSON_AddNumberToObject(object, "clock_mhz", aicsim_platform_clock_mhz(platform));
    cJSON_AddStringToObject(object, "soc_version", soc_version_of(platform));
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        cJSON_AddNumberToObject(object, counts[i].key, counts[i].query(platform));
    }
    cJSON *sizes = cJSON_AddObjectToObject(object, "mem_size");
    cJSON *rates = cJSON_AddObjectToObject(object, "mem_bw");
    for (size_t i = 0; i < G_N_ELEMENTS(memories); i++) {
        cJSON_AddNumberToObject(sizes, memories[i].name, (double)aicsim_get_core_mem_size(platform, memories[i].type));
        if (memories[i].has_bandwidth) {
            cJSON_AddNumberToObject(rates, memories[i].name,
                                    (double)aicsim_get_core_mem_bw(platform, memories[i].type));
        }
    }
}

static void print_answers(const aicsim_platform *platform)
{
    g_autofree char *reason = NULL;
    if (aicsim_platform_can_run(platform, &reason)) {
        printf("%s: runs kernels at %g MHz\n\n", aicsim_platform_name(platform), aicsim_platform_clock_mhz(platform));
    } else {
        printf("%s\n\n", reason);
    }

    printf("%-32s %12s\n", "GetSocVersion", soc_version_of(platform));
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        uint32_t count = counts[i].query(platform);
        g_autofree char *answer = count == AICSIM_QUERY_FAILED ? g_strdup("fails") : g_strdup_printf("%u", count);
        printf("%-32s %12s\n", counts[i].query_name, answer);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(memories); i++) {
        uint64_t size_bytes = aicsim_get_core_mem_size(platform, memories[i].type);
        g_autofree char *rounded = g_format_size_full(size_bytes, G_FORMAT_SIZE_IEC_UNITS);
        printf("GetCoreMemSize %-17s %12" PRIu64 "  %s\n", memories[i].name, size_bytes, size_bytes ? rounded : "none");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(memories); i++) {
        if (memories[i].has_bandwidth) {
            printf("GetCoreMemBw %-19s %12" PRIu64 "  bytes per cycle\n", memories[i].name,
                   aicsim_get_core_mem_bw(platform, memories[i].type));
        }
    }
}

static void print_row(const aicsim_platform *platform)
{
    printf("%-18s %5u %4u %4u %5g %7" PRIu64 " %7" PRIu64 "  %s\n", aicsim_platform_name(platform),
           aicsim_get_cur_npu_arch(platform), aicsim_get_core_num_aic(platform), aicsim_get_core_num_aiv(platform),
           aicsim_platform_clock_mhz(platform), aicsim_get_core_mem_size(platform, AICSIM_MEM_L2) >> 20,
           aicsim_get_core_mem_size(platform, AICSIM_MEM_HBM) >> 30,
           aicsim_platform_can_run(platform, NULL) ? "kernels and queries" : "queries");
}

static bool list_chips(const cli_options *options, cJSON *root, char **error)
{
    cJSON *chips = cJSON_AddArrayToObject(root, "chips");
    if (!options->json) {
        puts("Chip                Arch  AIC  AIV   MHz  L2 MiB HBM GiB  Takes");
    }
    g_auto(GStrv) names = aicsim_platform_names();
    for (char **name = names; *name; name++) {
        aicsim_platform *platform = aicsim_platform_open(*name, error);
        if (!platform) {
            return false;
        }
        if (options->json) {
            add_answers(json_append_object(chips), platform);
        } else {
            print_row(platform);
        }
        aicsim_platform_destroy(platform);
    }
    return true;
}

static bool show_chip(const cli_options *options, cJSON *root, char **error)
{
    aicsim_platform *platform = aicsim_platform_open(options->operands[0], error);
    if (!platform) {
        return false;
    }
    if (options->json) {
        add_answers(root, platform);
    } else {
        print_answers(platform);
    }
    aicsim_platform_destroy(platform);
    return true;
}

static int print_profile(const cli_options *options)
{
    g_autofree char *error = NULL;
    aicsim_platform *platform = aicsim_platform_open(options->operands[0], &error);
    if (!platform) {
        return cli_refuse(options, "%s", error);
    }
    g_autofree char *text = aicsim_platform_json(platform);
    aicsim_platform_destroy(platform);
    puts(text);
    return EXIT_OK;
}

int command_chip(int argc, char **argv)
{
    gboolean wants_profile = false;
    const cli_usage usage = {
        .name = "chip",
        .operands = "[NAME|FILE]",
        .summary = "Lists the chips, or answers the platform queries for one: a built-in chip, a JSON profile or a "
                   "CANN .ini file.",
        .extra = (const GOptionEntry[]){{"profile", 0, 0, G_OPTION_ARG_NONE, &wants_profile,
                                         "Print the chip's whole profile, with the origin of each figure", NULL},
                                        {0}},
        .max_operands = 1,
    };
    g_auto(cli_options) options = {0};
    if (!cli_parse(&usage, argc, argv, &options)) {
        return EXIT_BAD_INPUT;
    }
    if (wants_profile) {
        return print_profile(&options);
    }

    g_autofree char *error = NULL;
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", 1);
    bool answered = options.operands[0] ? show_chip(&options, root, &error) : list_chips(&options, root, &error);
    if (answered && options.json) {
        cli_print_json(root);
    }
    return answered ? EXIT_OK : cli_refuse(&options, "%s", error);
}
