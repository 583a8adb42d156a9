// A chip, and the questions that tiling code asks of it. The queries follow CANN's PlatformAscendC name for name.
// In every aicsim header, a call that fails leaves a message in `*error`, which the caller frees with free().
#ifndef AICSIM_PLATFORM_H
#define AICSIM_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct aicsim_platform aicsim_platform;

// A built-in chip's name in any letter case, a JSON profile or a CANN .ini file. NULL is the default chip.
aicsim_platform *aicsim_platform_open(const char *name_or_path, char **error);
// A platform with no keys at all, for a test to fill in.
aicsim_platform *aicsim_platform_create(const char *name);
aicsim_platform *aicsim_platform_copy(const aicsim_platform *platform);
void aicsim_platform_destroy(aicsim_platform *platform);

// The built-in chips, ending with NULL. The caller frees each name and the array.
char **aicsim_platform_names(void);
const char *aicsim_platform_name(const aicsim_platform *platform);
// False, with the reason, for a chip that only answers queries.
bool aicsim_platform_can_run(const aicsim_platform *platform, char **error);

// Keys are those of a CANN platform file, written "section.key": "AICoreSpec.ub_size". An absent one reads as NULL.
const char *aicsim_platform_key(const aicsim_platform *platform, const char *key);
// NULL or "" removes the key.
void aicsim_platform_set_key(aicsim_platform *platform, const char *key, const char *value);

double aicsim_platform_clock_mhz(const aicsim_platform *platform); // 0 if it is not known
bool aicsim_platform_set_clock_mhz(aicsim_platform *platform, double mhz, char **error);

// A constant of the timing model, by its name in a profile; 0 if there is none.
double aicsim_platform_timing(const aicsim_platform *platform, const char *name);
// Changes one. `origin` is "documented", "measured", "fitted" or "assumed".
bool aicsim_platform_set_timing(aicsim_platform *platform, const char *name, double value, const char *origin,
                                const char *source, char **error);
// The relative errors of that model against measurements.
void aicsim_platform_set_accuracy(aicsim_platform *platform, double mean_error, double worst_error);
double aicsim_platform_mean_error(const aicsim_platform *platform); // 0 if it has not been measured
// The text of a profile that stands alone, with all that this one inherits. The caller frees it.
char *aicsim_platform_json(const aicsim_platform *platform);

// --- The queries of PlatformAscendC ---

#define AICSIM_QUERY_FAILED UINT32_C(0xFFFFFFFF)

typedef enum {
    AICSIM_SOC_ASCEND910 = 0,
    AICSIM_SOC_ASCEND910B = 1, // also the Ascend910_93 parts
    AICSIM_SOC_ASCEND310P = 2,
    AICSIM_SOC_ASCEND310B = 3,
    AICSIM_SOC_ASCEND950 = 4,
    AICSIM_SOC_AS31XM1,
    AICSIM_SOC_ASCEND031,
    AICSIM_SOC_ASCEND035,
    AICSIM_SOC_ASCEND310,
    AICSIM_SOC_ASCEND610,
    AICSIM_SOC_ASCEND610LITE,
    AICSIM_SOC_BS9SX1A,
    AICSIM_SOC_BS9SX2A,
    AICSIM_SOC_HI3796CV300CS,
    AICSIM_SOC_HI3796CV300ES,
    AICSIM_SOC_MC61AM21A,
    AICSIM_SOC_MC62,
    AICSIM_SOC_SD3403,
    AICSIM_SOC_KIRINX90,
    AICSIM_SOC_KIRIN9030,
    AICSIM_SOC_MC32DM11A,
    AICSIM_SOC_ASCEND350,
    AICSIM_SOC_RESERVED_VERSION = 99999,
} aicsim_soc_version;

// Any positive number is an architecture. These have names.
enum {
    AICSIM_DAV_1001 = 1001,
    AICSIM_DAV_2002 = 2002,
    AICSIM_DAV_2201 = 2201,
    AICSIM_DAV_3002 = 3002,
    AICSIM_DAV_3510 = 3510,
    AICSIM_DAV_5102 = 5102,
    AICSIM_DAV_RESV = 0xFFFF,
};

typedef enum {
    AICSIM_MEM_L0_A,
    AICSIM_MEM_L0_B,
    AICSIM_MEM_L0_C,
    AICSIM_MEM_L1,
    AICSIM_MEM_L2,
    AICSIM_MEM_UB,
    AICSIM_MEM_HBM,
    AICSIM_MEM_FB,
    AICSIM_MEM_BT,
} aicsim_core_mem_type;

typedef enum { AICSIM_RESERVED_SIZE_8K, AICSIM_RESERVED_SIZE_16K, AICSIM_RESERVED_SIZE_32K } aicsim_reserved_size;

aicsim_soc_version aicsim_get_soc_version(const aicsim_platform *platform);
const char *aicsim_soc_version_name(aicsim_soc_version version); // "ASCEND910B"
uint32_t aicsim_get_cur_npu_arch(const aicsim_platform *platform);

// Bytes that tiling code may plan with, or 0 if the chip has no such memory. On ASCEND910B, UB and L1 come out 256
// bytes below their physical size.
uint64_t aicsim_get_core_mem_size(const aicsim_platform *platform, aicsim_core_mem_type memory);
// Bytes per cycle and core for L2 and HBM, and 0 for the others.
uint64_t aicsim_get_core_mem_bw(const aicsim_platform *platform, aicsim_core_mem_type memory);
// Takes that much off the size of UB, in place of any earlier reservation.
void aicsim_reserve_local_memory(aicsim_platform *platform, aicsim_reserved_size size);

uint32_t aicsim_get_core_num(const aicsim_platform *platform);
uint32_t aicsim_get_core_num_aic(const aicsim_platform *platform);
uint32_t aicsim_get_core_num_aiv(const aicsim_platform *platform);
uint32_t aicsim_get_core_num_vector(const aicsim_platform *platform); // the extra vector cores of ASCEND310P
uint32_t aicsim_get_vec_reg_len(const aicsim_platform *platform);

// Bytes, or AICSIM_QUERY_FAILED.
uint32_t aicsim_get_lib_api_workspace_size(const aicsim_platform *platform);
uint32_t aicsim_get_res_cube_group_workspace_size(const aicsim_platform *platform);
uint32_t aicsim_get_res_group_barrier_workspace_size(const aicsim_platform *platform);

// The blocks to launch for `slices` pieces of vector work. 0 if, at two vector cores to a cube core, they do not fit.
uint32_t aicsim_calc_tsch_num_blocks(uint32_t slices, uint32_t aic_cores, uint32_t aiv_cores);
uint32_t aicsim_calc_tsch_block_dim(uint32_t slices, uint32_t aic_cores, uint32_t aiv_cores); // its older name

// The product of the dimensions: 0 if there are none or it overflows, and -1 if one is unknown (-1 or -2).
int64_t aicsim_get_shape_size(const int64_t *dims, size_t rank);

#ifdef __cplusplus
}
#endif

#endif
