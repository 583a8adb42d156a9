// A platform as a store of keys and timing constants.
#include "sim/chip/platform.h"

#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/base/names.h"

#include <math.h>

static const char *const origin_names[] = {"documented", "measured", "fitted", "assumed", NULL};

const char *origin_name(chip_origin origin)
{
    return origin_names[origin];
}

bool origin_from_name(const char *name, chip_origin *origin, char **error)
{
    int position = name_position(origin_names, name);
    if (position < 0) {
        return fail_unknown_name(error, "origin", name, origin_names);
    }
    *origin = (chip_origin)position;
    return true;
}

const char *platform_intern(aicsim_platform *platform, const char *text)
{
    return text ? g_string_chunk_insert_const(platform->strings, text) : NULL;
}

aicsim_platform *aicsim_platform_create(const char *name)
{
    aicsim_platform *platform = g_new0(aicsim_platform, 1);
    platform->strings = g_string_chunk_new(4096);
    platform->name = platform_intern(platform, name ? name : "");
    platform->keys = g_array_new(false, false, sizeof(platform_key));
    platform->constants = g_array_new(false, false, sizeof(chip_constant));
    return platform;
}

void aicsim_platform_destroy(aicsim_platform *platform)
{
    if (!platform) {
        return;
    }
    g_string_chunk_free(platform->strings);
    g_array_unref(platform->keys);
    g_array_unref(platform->constants);
    g_free(platform);
}

const char *aicsim_platform_name(const aicsim_platform *platform)
{
    return platform->name;
}

static platform_key *find_key(const aicsim_platform *platform, const char *name)
{
    for (guint i = 0; i < platform->keys->len; i++) {
        if (g_str_equal(g_array_index(platform->keys, platform_key, i).name, name)) {
            return &g_array_index(platform->keys, platform_key, i);
        }
    }
    return NULL;
}

void platform_put_key(aicsim_platform *platform, platform_key key)
{
    key.name = platform_intern(platform, key.name);
    key.text = key.text && *key.text ? platform_intern(platform, key.text) : NULL;
    key.source = platform_intern(platform, key.source ? key.source : "");
    platform_key *earlier = find_key(platform, key.name);
    if (earlier) {
        *earlier = key;
    } else {
        g_array_append_val(platform->keys, key);
    }
}

const char *aicsim_platform_key(const aicsim_platform *platform, const char *key)
{
    const platform_key *found = find_key(platform, key);
    return found ? found->text : NULL;
}

void aicsim_platform_set_key(aicsim_platform *platform, const char *key, const char *value)
{
    platform_put_key(platform, (platform_key){.name = key, .text = value, .origin = ORIGIN_ASSUMED});
}

uint64_t platform_count(const aicsim_platform *platform, const char *key)
{
    const char *text = aicsim_platform_key(platform, key);
    guint64 count = 0;
    return text && g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, &count, NULL) ? count : 0;
}

double platform_number(const aicsim_platform *platform, const char *key)
{
    const char *text = aicsim_platform_key(platform, key);
    char *end = NULL;
    double number = text ? g_ascii_strtod(text, &end) : 0;
    return text && !*end && isfinite(number) ? number : 0;
}

double aicsim_platform_clock_mhz(const aicsim_platform *platform)
{
    return platform_number(platform, KEY_CLOCK_MHZ);
}

bool aicsim_platform_set_clock_mhz(aicsim_platform *platform, double mhz, char **error)
{
    USE_C_LOCALE;
    if (!(mhz >= CHIP_MIN_CLOCK_MHZ && mhz <= CHIP_MAX_CLOCK_MHZ)) {
        return fail(error, "expected a clock from %d to %d MHz, got %g", CHIP_MIN_CLOCK_MHZ, CHIP_MAX_CLOCK_MHZ, mhz);
    }
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    aicsim_platform_set_key(platform, KEY_CLOCK_MHZ, g_ascii_dtostr(text, sizeof text, mhz));
    return true;
}

const chip_constant *chip_find_constant(const aicsim_platform *platform, const char *name)
{
    for (guint i = 0; i < platform->constants->len; i++) {
        if (g_str_equal(g_array_index(platform->constants, chip_constant, i).name, name)) {
            return &g_array_index(platform->constants, chip_constant, i);
        }
    }
    return NULL;
}

const chip_constant *chip_constants(const aicsim_platform *platform, int *count)
{
    *count = (int)platform->constants->len;
    return (const chip_constant *)platform->constants->data;
}

void platform_put_constant(aicsim_platform *platform, chip_constant constant)
{
    constant.name = platform_intern(platform, constant.name);
    constant.source = platform_intern(platform, constant.source ? constant.source : "");
    chip_constant *earlier = (chip_constant *)chip_find_constant(platform, constant.name);
    if (earlier) {
        *earlier = constant;
    } else {
        g_array_append_val(platform->constants, constant);
    }
}

bool platform_check_constant(const aicsim_platform *model, const char *name, char **error)
{
    if (chip_find_constant(model, name)) {
        return true;
    }
    g_autofree const char **known = g_new0(const char *, model->constants->len + 1);
    for (guint i = 0; i < model->constants->len; i++) {
        known[i] = g_array_index(model->constants, chip_constant, i).name;
    }
    return fail_unknown_name(error, "timing constant", name, known);
}

double aicsim_platform_timing(const aicsim_platform *platform, const char *name)
{
    const chip_constant *constant = chip_find_constant(platform, name);
    return constant ? constant->value : 0;
}

bool aicsim_platform_set_timing(aicsim_platform *platform, const char *name, double value, const char *origin,
                                const char *source, char **error)
{
    USE_C_LOCALE;
    chip_constant constant = {.name = name, .value = value, .source = source};
    if (!platform_check_constant(platform, name, error) || !origin_from_name(origin, &constant.origin, error)) {
        return false;
    }
    if (!isfinite(value)) {
        return fail(error, "timing constant \"%s\": expected a finite number, got %g", name, value);
    }
    platform_put_constant(platform, constant);
    return true;
}

void aicsim_platform_set_accuracy(aicsim_platform *platform, double mean_error, double worst_error)
{
    platform->accuracy = (model_accuracy){.all = {true, mean_error, worst_error}};
}

const model_accuracy *chip_accuracy(const aicsim_platform *platform)
{
    return &platform->accuracy;
}

bool chip_model_error(const aicsim_platform *platform, double *mean_error, double *worst_error)
{
    *mean_error = platform->accuracy.all.mean;
    *worst_error = platform->accuracy.all.worst;
    return platform->accuracy.all.is_measured;
}

double aicsim_platform_mean_error(const aicsim_platform *platform)
{
    return platform->accuracy.all.is_measured ? platform->accuracy.all.mean : 0;
}
