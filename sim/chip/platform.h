// The inside of a platform, for the files of sim/chip alone.
#pragma once

#include "aicsim/platform.h"
#include "sim/chip/chip.h"

#include <glib.h>

#define KEY_SOC_NAME "version.SoC_version"
#define KEY_NPU_ARCH "version.NpuArch"
#define KEY_CLOCK_MHZ "AICoreSpec.cube_freq"
// Our own section holds what CANN's files do not say.
#define OWN_SECTION "aicsim."
#define KEY_HBM_RATE OWN_SECTION "hbm_peak_bytes_per_second"
#define KEY_KEEPS_INF_NAN OWN_SECTION "keeps_inf_nan"

typedef struct {
    const char *name;
    const char *text; // NULL once it is removed
    chip_origin origin;
    const char *source;
} platform_key;

struct aicsim_platform {
    GStringChunk *strings; // owns every string below
    const char *name;
    const char *path;  // of the user's file, or NULL
    GArray *keys;      // of platform_key
    GArray *constants; // of chip_constant
    model_accuracy accuracy;
    uint64_t reserved_ub_bytes;
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(aicsim_platform, aicsim_platform_destroy)

const char *platform_intern(aicsim_platform *platform, const char *text);
void platform_put_key(aicsim_platform *platform, platform_key key);
void platform_put_constant(aicsim_platform *platform, chip_constant constant);
// 0 if the key is absent or no number.
uint64_t platform_count(const aicsim_platform *platform, const char *key);
double platform_number(const aicsim_platform *platform, const char *key);
// The key that holds a memory's physical size.
const char *platform_size_key(aicsim_core_mem_type memory);

const char *origin_name(chip_origin origin);
bool origin_from_name(const char *name, chip_origin *origin, char **error);
// Fails, suggesting the nearest, unless `model` has a timing constant of that name.
bool platform_check_constant(const aicsim_platform *model, const char *name, char **error);
// Fails where a query would pass over a figure that the file's author meant: a key in the wrong case, or a value with
// more to it.
bool platform_check_written_keys(const aicsim_platform *platform, char **error);

// Lay a file's figures over those that the platform has.
typedef struct cJSON cJSON;
bool profile_apply(aicsim_platform *platform, const cJSON *profile, char **error);
bool cann_ini_apply(aicsim_platform *platform, const char *text, char **error);

enum { PROFILE_FORMAT = 1 };
