// The queries of CANN's PlatformAscendC, answered from a platform's keys.
#include "sim/chip/platform.h"

#include <stdlib.h>

enum {
    KIB = 1024,
    MIB = 1024 * KIB,
    // On ASCEND910B the library keeps this much of UB and of L1 for messages between vector and cube cores.
    MESSAGE_BYTES = 256,
};

static const struct {
    const char *short_name, *enum_name;
    aicsim_soc_version version;
} soc_versions[] = {
    {"Ascend910", "ASCEND910", AICSIM_SOC_ASCEND910},
    {"Ascend910B", "ASCEND910B", AICSIM_SOC_ASCEND910B},
    {"Ascend910_93", "ASCEND910B", AICSIM_SOC_ASCEND910B},
    {"Ascend310P", "ASCEND310P", AICSIM_SOC_ASCEND310P},
    {"Ascend310B", "ASCEND310B", AICSIM_SOC_ASCEND310B},
    {"Ascend950", "ASCEND950", AICSIM_SOC_ASCEND950},
    {"Ascend350", "ASCEND350", AICSIM_SOC_ASCEND350},
    {"AS31XM1", "AS31XM1", AICSIM_SOC_AS31XM1},
    {"Ascend031", "ASCEND031", AICSIM_SOC_ASCEND031},
    {"Ascend035", "ASCEND035", AICSIM_SOC_ASCEND035},
    {"Ascend310", "ASCEND310", AICSIM_SOC_ASCEND310},
    {"Ascend610", "ASCEND610", AICSIM_SOC_ASCEND610},
    {"Ascend610Lite", "ASCEND610Lite", AICSIM_SOC_ASCEND610LITE},
    {"BS9SX1A", "BS9SX1A", AICSIM_SOC_BS9SX1A},
    {"BS9SX2A", "BS9SX2A", AICSIM_SOC_BS9SX2A},
    {"Hi3796CV300CS", "HI3796CV300CS", AICSIM_SOC_HI3796CV300CS},
    {"Hi3796CV300ES", "HI3796CV300ES", AICSIM_SOC_HI3796CV300ES},
    {"MC61AM21A", "MC61AM21A", AICSIM_SOC_MC61AM21A},
    {"MC62", "MC62", AICSIM_SOC_MC62},
    {"SD3403", "SD3403", AICSIM_SOC_SD3403},
    {"KirinX90", "KIRINX90", AICSIM_SOC_KIRINX90},
    {"Kirin9030", "KIRIN9030", AICSIM_SOC_KIRIN9030},
    {"MC32DM11A", "MC32DM11A", AICSIM_SOC_MC32DM11A},
};

aicsim_soc_version aicsim_get_soc_version(const aicsim_platform *platform)
{
    const char *short_name = aicsim_platform_key(platform, "version.Short_SoC_version");
    for (size_t i = 0; i < G_N_ELEMENTS(soc_versions); i++) {
        if (g_strcmp0(short_name, soc_versions[i].short_name) == 0) {
            return soc_versions[i].version;
        }
    }
    return AICSIM_SOC_RESERVED_VERSION;
}

const char *aicsim_soc_version_name(aicsim_soc_version version)
{
    for (size_t i = 0; i < G_N_ELEMENTS(soc_versions); i++) {
        if (soc_versions[i].version == version) {
            return soc_versions[i].enum_name;
        }
    }
    return "RESERVED_VERSION";
}

uint32_t aicsim_get_cur_npu_arch(const aicsim_platform *platform)
{
    const char *text = aicsim_platform_key(platform, KEY_NPU_ARCH);
    long arch = text ? strtol(text, NULL, 10) : 0;
    return arch > 0 && arch <= INT32_MAX ? (uint32_t)arch : AICSIM_DAV_RESV;
}

const char *platform_size_key(aicsim_core_mem_type memory)
{
    static const char *const keys[] = {
        [AICSIM_MEM_L0_A] = "AICoreSpec.l0_a_size", [AICSIM_MEM_L0_B] = "AICoreSpec.l0_b_size",
        [AICSIM_MEM_L0_C] = "AICoreSpec.l0_c_size", [AICSIM_MEM_L1] = "AICoreSpec.l1_size",
        [AICSIM_MEM_L2] = "SoCInfo.l2_size",        [AICSIM_MEM_UB] = "AICoreSpec.ub_size",
        [AICSIM_MEM_HBM] = "SoCInfo.memory_size",   [AICSIM_MEM_FB] = "AICoreSpec.fb0_size",
        [AICSIM_MEM_BT] = "AICoreSpec.bt_size",
    };
    return (size_t)memory < G_N_ELEMENTS(keys) ? keys[memory] : "";
}

uint64_t aicsim_get_core_mem_size(const aicsim_platform *platform, aicsim_core_mem_type memory)
{
    uint64_t physical_bytes = platform_count(platform, platform_size_key(memory));
    uint64_t withheld_bytes = memory == AICSIM_MEM_UB ? platform->reserved_ub_bytes : 0;
    if ((memory == AICSIM_MEM_UB || memory == AICSIM_MEM_L1) &&
        aicsim_get_soc_version(platform) == AICSIM_SOC_ASCEND910B) {
        withheld_bytes += MESSAGE_BYTES;
    }
    return physical_bytes - MIN(physical_bytes, withheld_bytes);
}

uint64_t aicsim_get_core_mem_bw(const aicsim_platform *platform, aicsim_core_mem_type memory)
{
    if (memory == AICSIM_MEM_L2) {
        return platform_count(platform, "AICoreMemoryRates.l2_rate");
    }
    return memory == AICSIM_MEM_HBM ? platform_count(platform, "AICoreMemoryRates.ddr_rate") : 0;
}

void aicsim_reserve_local_memory(aicsim_platform *platform, aicsim_reserved_size size)
{
    if ((unsigned)size <= AICSIM_RESERVED_SIZE_32K) {
        platform->reserved_ub_bytes = (uint64_t)8 * KIB << size;
    }
}

static uint32_t count32(const aicsim_platform *platform, const char *key)
{
    uint64_t count = platform_count(platform, key);
    return count <= UINT32_MAX ? (uint32_t)count : 0;
}

static bool has_split_cores(const aicsim_platform *platform)
{
    return g_strcmp0(aicsim_platform_key(platform, "SoCInfo.core_type_list"), "CubeCore,VectorCore") == 0;
}

uint32_t aicsim_get_core_num(const aicsim_platform *platform)
{
    aicsim_soc_version version = aicsim_get_soc_version(platform);
    bool counts_ai_cores = version == AICSIM_SOC_ASCEND910 || version == AICSIM_SOC_ASCEND310P;
    return count32(platform, counts_ai_cores ? "SoCInfo.ai_core_cnt" : "SoCInfo.vector_core_cnt");
}

uint32_t aicsim_get_core_num_aic(const aicsim_platform *platform)
{
    return count32(platform, has_split_cores(platform) ? "SoCInfo.cube_core_cnt" : "SoCInfo.ai_core_cnt");
}

uint32_t aicsim_get_core_num_aiv(const aicsim_platform *platform)
{
    return count32(platform, has_split_cores(platform) ? "SoCInfo.vector_core_cnt" : "SoCInfo.ai_core_cnt");
}

uint32_t aicsim_get_core_num_vector(const aicsim_platform *platform)
{
    return aicsim_get_soc_version(platform) == AICSIM_SOC_ASCEND310P ? count32(platform, "SoCInfo.vector_core_cnt") : 0;
}

uint32_t aicsim_get_vec_reg_len(const aicsim_platform *platform)
{
    return count32(platform, "AICoreSpec.vector_reg_width");
}

uint32_t aicsim_get_lib_api_workspace_size(const aicsim_platform *platform)
{
    uint32_t arch = aicsim_get_cur_npu_arch(platform);
    if (arch == AICSIM_DAV_RESV) {
        return AICSIM_QUERY_FAILED;
    }
    return arch == AICSIM_DAV_2201 || arch == AICSIM_DAV_3510 ? 16 * MIB : 2 * MIB;
}

uint32_t aicsim_get_res_cube_group_workspace_size(const aicsim_platform *platform)
{
    return aicsim_get_soc_version(platform) == AICSIM_SOC_ASCEND910B ? MIB : AICSIM_QUERY_FAILED;
}

uint32_t aicsim_get_res_group_barrier_workspace_size(const aicsim_platform *platform)
{
    return aicsim_get_res_cube_group_workspace_size(platform);
}

uint32_t aicsim_calc_tsch_num_blocks(uint32_t slices, uint32_t aic_cores, uint32_t aiv_cores)
{
    if (aic_cores == 0 || aic_cores > aiv_cores) {
        return slices;
    }
    uint32_t ratio = aiv_cores / aic_cores;
    uint32_t blocks = (uint32_t)(((uint64_t)slices + ratio - 1) / ratio);
    return ratio == 2 && blocks > aic_cores ? 0 : blocks;
}

uint32_t aicsim_calc_tsch_block_dim(uint32_t slices, uint32_t aic_cores, uint32_t aiv_cores)
{
    return aicsim_calc_tsch_num_blocks(slices, aic_cores, aiv_cores);
}

int64_t aicsim_get_shape_size(const int64_t *dims, size_t rank)
{
    if (rank == 0) {
        return 0;
    }
    int64_t size = 1;
    for (size_t i = 0; i < rank; i++) {
        if (dims[i] == -1 || dims[i] == -2) {
            return -1;
        }
        if (__builtin_mul_overflow(size, dims[i], &size)) {
            return 0;
        }
    }
    return size;
}
