#include "sim/tune/fingerprint.h"

#include "aicsim/platform.h"
#include "sim/case/case.h"
#include "sim/compile/kernel.h"
#include "sim/tune/sources.h"

#include <string.h>

static void add_text(GChecksum *sum, const char *text)
{
    g_checksum_update(sum, (const guchar *)text, (gssize)strlen(text) + 1);
}

static bool is_path(const cJSON *item)
{
    return cJSON_IsString(item) && g_path_is_absolute(item->valuestring) &&
           g_file_test(item->valuestring, G_FILE_TEST_IS_REGULAR);
}

static void add_json(GChecksum *sum, const cJSON *item)
{
    add_text(sum, item->string ? item->string : "");
    if (!item->child) {
        g_autofree char *text = is_path(item) ? checksum_of_contents(item->valuestring) : json_valid_line(item);
        add_text(sum, text);
    }
    for (const cJSON *child = item->child; child; child = child->next) {
        add_json(sum, child);
    }
    add_text(sum, ".");
}

char *fingerprint_of(const exploration *work)
{
    const aicsim_request *request = work->request;
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    g_autoptr(cJSON) space = space_json(&work->record->space);
    g_autofree char *space_text = json_valid_line(space);
    g_autofree char *chip = aicsim_platform_json(request->platform);
    g_autofree char *conditions = g_strdup_printf("%s %d %u %.17g", AICSIM_VERSION, work->record->is_tune,
                                                  work->setup.flags, aicsim_platform_clock_mhz(request->platform));
    add_json(sum, request->definition->root);
    add_text(sum, space_text);
    add_text(sum, chip);
    add_text(sum, conditions);
    arrays_add_to_checksum(request->inputs, sum);
    add_text(sum, "expected");
    arrays_add_to_checksum(request->expected, sum);
    return g_strdup(g_checksum_get_string(sum));
}

char *build_identity_of(const aicsim_request *request)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    g_autofree char *compiler = kernel_compiler_identity();
    g_autofree char *definition = json_valid_line(request->definition->root);
    add_text(sum, compiler);
    add_text(sum, definition);
    add_text(sum, request->definition->kernel_folder);
    return g_strdup(g_checksum_get_string(sum));
}
