// Turns a platform's keys into the figures that the simulator runs with, refusing those that make no sense.
#include "sim/base/error.h"
#include "sim/chip/platform.h"

#include <inttypes.h>

#define MIB (UINT64_C(1) << 20)
// Some of CANN's files leave the size to the driver. No part of this architecture has more.
#define USUAL_HBM_BYTES (64 * 1024 * MIB)

enum { MAX_CUBE_CORES = 128 };

static bool fail_key(const aicsim_platform *platform, const char *key, const char *expected, char **error)
{
    const char *text = aicsim_platform_key(platform, key);
    return fail(error, "\"%s\": expected %s, got %s", key, expected, text ? text : "nothing");
}

static bool describe_memories(const aicsim_platform *platform, chip_hardware *hardware, char **error)
{
    const struct {
        aicsim_core_mem_type memory;
        uint64_t *size_bytes, step_bytes, max_bytes;
    } memories[] = {
        {AICSIM_MEM_UB, &hardware->memory_bytes[ISA_UB], ISA_FRACTAL_BYTES, 16 * MIB},
        {AICSIM_MEM_L1, &hardware->memory_bytes[ISA_L1], ISA_FRACTAL_BYTES, 16 * MIB},
        {AICSIM_MEM_L0_A, &hardware->memory_bytes[ISA_L0A], ISA_FRACTAL_BYTES, 16 * MIB},
        {AICSIM_MEM_L0_B, &hardware->memory_bytes[ISA_L0B], ISA_FRACTAL_BYTES, 16 * MIB},
        {AICSIM_MEM_L0_C, &hardware->memory_bytes[ISA_L0C], ISA_FRACTAL_BYTES, 16 * MIB},
        {AICSIM_MEM_BT, &hardware->memory_bytes[ISA_BT], ISA_BLOCK_BYTES, MIB},
        {AICSIM_MEM_FB, &hardware->memory_bytes[ISA_FB], ISA_BLOCK_BYTES, MIB},
        {AICSIM_MEM_L2, &hardware->l2_bytes, MIB, 4096 * MIB},
        {AICSIM_MEM_HBM, &hardware->memory_bytes[ISA_GM], 1, 4 * MIB * MIB},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(memories); i++) {
        const char *key = platform_size_key(memories[i].memory);
        bool is_unstated = memories[i].memory == AICSIM_MEM_HBM && !aicsim_platform_key(platform, key);
        uint64_t size_bytes = is_unstated ? USUAL_HBM_BYTES : platform_count(platform, key);
        if (size_bytes == 0 || size_bytes % memories[i].step_bytes != 0 || size_bytes > memories[i].max_bytes) {
            g_autofree char *expected = g_strdup_printf("a size in bytes up to %" PRIu64 ", in steps of %" PRIu64,
                                                        memories[i].max_bytes, memories[i].step_bytes);
            return fail_key(platform, key, expected, error);
        }
        *memories[i].size_bytes = size_bytes;
    }
    return true;
}

static bool describe_cores(const aicsim_platform *platform, chip_hardware *hardware, char **error)
{
    uint32_t cube_cores = aicsim_get_core_num_aic(platform), vector_cores = aicsim_get_core_num_aiv(platform);
    if (cube_cores == 0 || cube_cores > MAX_CUBE_CORES) {
        return fail_key(platform, "SoCInfo.cube_core_cnt", "1 to 128 cores", error);
    }
    uint32_t ratio = (uint32_t)hardware->architecture->vector_cores_per_cube_core;
    if (vector_cores != ratio * cube_cores) {
        return fail(error,
                    "this architecture has %u vector cores to a cube core, but \"SoCInfo.vector_core_cnt\" and "
                    "\"SoCInfo.cube_core_cnt\" give %u and %u",
                    ratio, vector_cores, cube_cores);
    }
    hardware->cube_cores = (int)cube_cores;
    hardware->vector_cores = (int)vector_cores;
    return true;
}

static bool describe_rates(const aicsim_platform *platform, chip_hardware *hardware, char **error)
{
    hardware->clock_mhz = aicsim_platform_clock_mhz(platform);
    if (hardware->clock_mhz < CHIP_MIN_CLOCK_MHZ || hardware->clock_mhz > CHIP_MAX_CLOCK_MHZ) {
        return fail_key(platform, KEY_CLOCK_MHZ, "a clock in MHz", error);
    }
    hardware->hbm_peak_bytes_per_second = platform_number(platform, KEY_HBM_RATE);
    if (hardware->hbm_peak_bytes_per_second < 1e9) {
        return fail_key(platform, KEY_HBM_RATE, "a rate of at least 1e9", error);
    }
    return true;
}

const isa_architecture *chip_architecture(const aicsim_platform *platform)
{
    return isa_find_architecture(aicsim_get_cur_npu_arch(platform));
}

bool chip_describe(const aicsim_platform *platform, chip_hardware *hardware, char **error)
{
    const char *label = platform->path ? platform->path : platform->name;
    uint32_t arch = aicsim_get_cur_npu_arch(platform);
    if (arch == AICSIM_DAV_RESV) {
        return fail(error, "%s: cannot simulate a chip whose \"" KEY_NPU_ARCH "\" names no architecture", label);
    }
    if (!chip_architecture(platform)) {
        return fail(error,
                    "%s: cannot simulate architecture %u. Kernels run on architecture %d, such as Ascend910B1; other "
                    "chips only answer platform queries",
                    label, arch, isa_architectures[0]->number);
    }

    *hardware = (chip_hardware){
        .name = platform->name,
        .architecture = chip_architecture(platform),
        .keeps_inf_nan = platform_count(platform, KEY_KEEPS_INF_NAN) != 0,
    };
    if (describe_cores(platform, hardware, error) && describe_memories(platform, hardware, error) &&
        describe_rates(platform, hardware, error)) {
        return true;
    }
    return fail_within(error, "%s: ", label);
}

bool aicsim_platform_can_run(const aicsim_platform *platform, char **error)
{
    chip_hardware hardware;
    return chip_describe(platform, &hardware, error);
}
