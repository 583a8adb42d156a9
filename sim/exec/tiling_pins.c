// --set tiling.FIELD=V, for the program's calls of GetTiling.
#include "lib/matmul_fields.h"
#include "sim/base/error.h"
#include "sim/base/names.h"
#include "sim/exec/state.h"
#include "sim/project/project.h"

G_STATIC_ASSERT((int)MATMUL_FIELD_COUNT == (int)TILING_PIN_COUNT);

static bool read_pin(const char *setting, tiling_pins *pins, char **error)
{
    g_auto(GStrv) parts = g_strsplit(setting, "=", 2);
    if (!g_str_has_prefix(setting, TILING_PREFIX) || !parts[1]) {
        return fail(error, "--set %s: a whole program takes only tiling.FIELD=NUMBER", setting);
    }
    const char *name = parts[0] + strlen(TILING_PREFIX);
    const char *names[MATMUL_FIELD_COUNT + 1] = {0};
    for (int field = 0; field < MATMUL_FIELD_COUNT; field++) {
        names[field] = matmul_field_name(field);
    }
    int field = name_position(names, name);
    if (field < 0) {
        return fail_unknown_name(error, "field of TCubeTiling", name, names);
    }
    gint64 value = 0;
    if (!g_ascii_string_to_signed(parts[1], 10, 0, INT32_MAX, &value, NULL)) {
        return fail(error, "--set %s: the value must be a whole number from 0 to %d", setting, INT32_MAX);
    }
    pins->values[field] = (int32_t)value;
    pins->is_set[field] = true;
    return true;
}

bool tiling_pins_read(const char *const *settings, tiling_pins *pins, char **error)
{
    for (; settings && *settings; settings++) {
        if (!read_pin(*settings, pins, error)) {
            return false;
        }
    }
    return true;
}
