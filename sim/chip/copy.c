// Each struct goes whole, and then the texts that it points to.
#include "sim/chip/copy.h"

#include "sim/chip/platform.h"

void platform_put(GByteArray *wire, const aicsim_platform *platform)
{
    wire_put(wire, platform, sizeof *platform);
    wire_put_text(wire, platform->name);
    wire_put_text(wire, platform->path);
    wire_put(wire, &platform->keys->len, sizeof(guint));
    for (guint i = 0; i < platform->keys->len; i++) {
        const platform_key *key = &g_array_index(platform->keys, platform_key, i);
        wire_put(wire, key, sizeof *key);
        wire_put_text(wire, key->name);
        wire_put_text(wire, key->text);
        wire_put_text(wire, key->source);
    }
    wire_put(wire, &platform->constants->len, sizeof(guint));
    for (guint i = 0; i < platform->constants->len; i++) {
        const chip_constant *constant = &g_array_index(platform->constants, chip_constant, i);
        wire_put(wire, constant, sizeof *constant);
        wire_put_text(wire, constant->name);
        wire_put_text(wire, constant->source);
    }
}

static const char *take_text(aicsim_platform *platform, wire_reader *wire)
{
    return platform_intern(platform, wire_take_text(wire));
}

aicsim_platform *platform_take(wire_reader *wire)
{
    aicsim_platform *platform = aicsim_platform_create(NULL);
    aicsim_platform empty = *platform;
    wire_take(wire, platform, sizeof *platform);
    platform->strings = empty.strings;
    platform->keys = empty.keys;
    platform->constants = empty.constants;
    platform->name = take_text(platform, wire);
    platform->path = take_text(platform, wire);
    guint count = 0;
    for (wire_take(wire, &count, sizeof count); count > 0; count--) {
        platform_key key;
        wire_take(wire, &key, sizeof key);
        key.name = take_text(platform, wire);
        key.text = take_text(platform, wire);
        key.source = take_text(platform, wire);
        g_array_append_val(platform->keys, key);
    }
    for (wire_take(wire, &count, sizeof count); count > 0; count--) {
        chip_constant constant;
        wire_take(wire, &constant, sizeof constant);
        constant.name = take_text(platform, wire);
        constant.source = take_text(platform, wire);
        g_array_append_val(platform->constants, constant);
    }
    return platform;
}

aicsim_platform *aicsim_platform_copy(const aicsim_platform *platform)
{
    g_autoptr(GByteArray) wire = g_byte_array_new();
    platform_put(wire, platform);
    return platform_take(&(wire_reader){wire->data, wire->len});
}
