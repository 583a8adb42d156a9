// Our JSON profiles: reading the figures of one file, and writing a platform as one.
#include "sim/base/c_locale.h"
#include "sim/base/error.h"
#include "sim/base/json.h"
#include "sim/base/names.h"
#include "sim/chip/platform.h"

#include <math.h>

// The keys that a profile may set. A closed list catches a misspelt one, which would otherwise change nothing.
static const char *const text_keys[] = {KEY_SOC_NAME, "version.Short_SoC_version", "SoCInfo.core_type_list", NULL};
static const char *const count_keys[] = {
    KEY_NPU_ARCH,
    "SoCInfo.ai_core_cnt",
    "SoCInfo.cube_core_cnt",
    "SoCInfo.vector_core_cnt",
    "SoCInfo.memory_size",
    "SoCInfo.l2_size",
    "SoCInfo.support_bf16",
    "SoCInfo.support_inf_nan",
    "AICoreSpec.l0_a_size",
    "AICoreSpec.l0_b_size",
    "AICoreSpec.l0_c_size",
    "AICoreSpec.l1_size",
    "AICoreSpec.ub_size",
    "AICoreSpec.bt_size",
    "AICoreSpec.fb0_size",
    "AICoreSpec.vector_reg_width",
    "AICoreMemoryRates.ddr_rate",
    "AICoreMemoryRates.l2_rate",
    (KEY_KEEPS_INF_NAN),
    NULL,
};
static const char *const number_keys[] = {KEY_CLOCK_MHZ, KEY_HBM_RATE, NULL};

// A bare value, or {"value", "origin", "source"}.
typedef struct {
    const cJSON *value;
    chip_origin origin;
    const char *source;
} figure;

static bool read_provenance(const cJSON *object, figure *into, char **error)
{
    const char *origin = origin_name(into->origin);
    return json_get_string(object, "origin", &origin, error) && origin_from_name(origin, &into->origin, error) &&
           json_get_string(object, "source", &into->source, error);
}

static bool read_figure(const cJSON *item, figure *into, char **error)
{
    into->value = item;
    if (!cJSON_IsObject(item)) {
        return true;
    }
    into->value = cJSON_GetObjectItemCaseSensitive(item, "value");
    if (json_check_keys(item, (const char *const[]){"value", "origin", "source", NULL}, error) &&
        read_provenance(item, into, error) && (into->value || fail(error, "\"value\" is missing"))) {
        return true;
    }
    return fail_within(error, "\"%s\": ", item->string);
}

static bool fail_figure(const cJSON *item, const figure *read, const char *expected, char **error)
{
    json_fail_expected(read->value, expected, error);
    if (item != read->value) {
        fail_within(error, "\"%s\": ", item->string);
    }
    return false;
}

static char **known_keys(void)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)text_keys);
    g_strv_builder_addv(builder, (const char **)count_keys);
    g_strv_builder_addv(builder, (const char **)number_keys);
    return g_strv_builder_end(builder);
}

static bool is_readable(const char *key, const char *text)
{
    if (g_strv_contains(text_keys, key)) {
        return !strpbrk(text, "\"'#");
    }
    // CANN's queries say what any text in these two means.
    if (g_str_equal(key, KEY_NPU_ARCH) || g_str_equal(key, "AICoreSpec.vector_reg_width")) {
        return true;
    }
    if (g_strv_contains(count_keys, key)) {
        return g_ascii_string_to_unsigned(text, 10, 0, UINT64_MAX, NULL, NULL);
    }
    char *end = NULL;
    return isfinite(g_ascii_strtod(text, &end)) && !*end;
}

bool platform_check_written_keys(const aicsim_platform *platform, char **error)
{
    g_auto(GStrv) known = known_keys();
    for (guint i = 0; i < platform->keys->len; i++) {
        const platform_key *key = &g_array_index(platform->keys, platform_key, i);
        for (char **name = known; *name && key->text; name++) {
            if (g_ascii_strcasecmp(key->name, *name) == 0 && !aicsim_platform_key(platform, *name)) {
                return fail(error, "%s: letter case matters, so write %s", key->name, *name);
            }
            if (g_str_equal(key->name, *name) && !is_readable(*name, key->text)) {
                return fail(error, "%s: expected a bare %s, with no quotes, unit or comment, got %s", *name,
                            g_strv_contains(text_keys, *name) ? "name" : "number", key->text);
            }
        }
    }
    return true;
}

static bool fail_unknown_key(const char *name, char **error)
{
    g_auto(GStrv) known = known_keys();
    return fail_unknown_name(error, "key", name, (const char *const *)known);
}

static bool apply_key(aicsim_platform *platform, const cJSON *item, figure read, char **error)
{
    bool is_text = g_strv_contains(text_keys, item->string);
    bool is_count = g_strv_contains(count_keys, item->string);
    if (!is_text && !is_count && !g_strv_contains(number_keys, item->string)) {
        return fail_unknown_key(item->string, error);
    }
    if (!read_figure(item, &read, error)) {
        return false;
    }

    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    const char *text = NULL;
    double number = cJSON_GetNumberValue(read.value);
    if (is_text && cJSON_IsString(read.value)) {
        text = read.value->valuestring;
    } else if (!is_text && number >= 0 && (is_count ? json_is_integer(read.value) : isfinite(number))) {
        text = g_ascii_dtostr(digits, sizeof digits, number);
    } else if (!cJSON_IsNull(read.value)) {
        const char *kind_of_number = is_count ? "a whole number, 0 or more" : "a number";
        return fail_figure(item, &read, is_text ? "a string" : kind_of_number, error);
    }
    platform_put_key(platform, (platform_key){item->string, text, read.origin, read.source});
    return true;
}

static bool apply_constant(aicsim_platform *platform, const cJSON *item, figure read, char **error)
{
    if (!read_figure(item, &read, error)) {
        return false;
    }
    if (!isfinite(cJSON_GetNumberValue(read.value))) {
        return fail_figure(item, &read, "a number", error);
    }
    platform_put_constant(platform, (chip_constant){item->string, read.value->valuedouble, read.origin, read.source});
    return true;
}

bool profile_apply(aicsim_platform *platform, const cJSON *profile, char **error)
{
    static const char *const known[] = {"format", "name",     "about",  "extends",  "origin",
                                        "source", "platform", "timing", "accuracy", NULL};
    figure defaults = {.origin = ORIGIN_ASSUMED};
    const cJSON *keys = NULL, *timing = NULL, *accuracy = NULL;
    const char *name = platform->name;
    if (!json_check_keys(profile, known, error) || !read_provenance(profile, &defaults, error) ||
        !json_get_string(profile, "name", &name, error) || !json_get_object(profile, "platform", &keys, error) ||
        !json_get_object(profile, "timing", &timing, error) ||
        !json_get_object(profile, "accuracy", &accuracy, error)) {
        return false;
    }

    platform->name = platform_intern(platform, name);
    for (const cJSON *item = json_first(keys); item; item = item->next) {
        if (!apply_key(platform, item, defaults, error)) {
            return fail_within(error, "\"platform\": ");
        }
    }
    for (const cJSON *item = json_first(timing); item; item = item->next) {
        if (!apply_constant(platform, item, defaults, error)) {
            return fail_within(error, "\"timing\": ");
        }
    }
    // An inherited error was measured with other constants.
    if (timing && timing->child) {
        platform->accuracy = (model_accuracy){0};
    }
    return !accuracy || accuracy_read(accuracy, &platform->accuracy, error) || fail_within(error, "\"accuracy\": ");
}

static void add_figure(cJSON *object, const char *name, cJSON *value, chip_origin origin, const char *source)
{
    cJSON *entry = cJSON_AddObjectToObject(object, name);
    cJSON_AddItemToObject(entry, "value", value);
    cJSON_AddStringToObject(entry, "origin", origin_name(origin));
    if (*source) {
        cJSON_AddStringToObject(entry, "source", source);
    }
}

char *aicsim_platform_json(const aicsim_platform *platform)
{
    USE_C_LOCALE;
    g_autoptr(cJSON) root = cJSON_CreateObject();
    cJSON_AddNumberToObject(root, "format", PROFILE_FORMAT);
    cJSON_AddStringToObject(root, "name", platform->name);

    cJSON *keys = cJSON_AddObjectToObject(root, "platform");
    for (guint i = 0; i < platform->keys->len; i++) {
        const platform_key *key = &g_array_index(platform->keys, platform_key, i);
        if (!key->text) {
            continue;
        }
        if (g_strv_contains(text_keys, key->name)) {
            add_figure(keys, key->name, cJSON_CreateString(key->text), key->origin, key->source);
        } else if (g_strv_contains(count_keys, key->name) || g_strv_contains(number_keys, key->name)) {
            add_figure(keys, key->name, cJSON_CreateNumber(platform_number(platform, key->name)), key->origin,
                       key->source);
        }
    }

    cJSON *timing = cJSON_AddObjectToObject(root, "timing");
    for (guint i = 0; i < platform->constants->len; i++) {
        const chip_constant *constant = &g_array_index(platform->constants, chip_constant, i);
        add_figure(timing, constant->name, cJSON_CreateNumber(constant->value), constant->origin, constant->source);
    }
    if (platform->accuracy.all.is_measured) {
        cJSON_AddItemToObject(root, "accuracy", accuracy_json(&platform->accuracy));
    }
    return cJSON_Print(root);
}
