#include "tests/support/harness.h"

#include <criterion/criterion.h>
#include <string.h>

const cJSON *json_at(const cJSON *root, const char *path)
{
    g_auto(GStrv) steps = g_strsplit(path, ".", -1);
    for (char **step = steps; root && *step; step++) {
        root = cJSON_IsArray(root) ? cJSON_GetArrayItem(root, (int)g_ascii_strtoll(*step, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(root, *step);
    }
    return root;
}

double json_number_at(const cJSON *root, const char *path)
{
    const cJSON *item = json_at(root, path);
    if (!cJSON_IsNumber(item)) {
        cr_assert_fail("no number at %s in %.3000s", path, cJSON_PrintUnformatted(root));
    }
    return cJSON_GetNumberValue(item);
}

const char *json_text_at(const cJSON *root, const char *path)
{
    const cJSON *item = json_at(root, path);
    if (!cJSON_IsString(item)) {
        cr_assert_fail("no text at %s in %.3000s", path, cJSON_PrintUnformatted(root));
    }
    return cJSON_GetStringValue(item);
}

const cJSON *finding_of_kind(const cJSON *report, const char *kind)
{
    const cJSON *findings = json_at(report, "findings");
    for (const cJSON *found = findings ? findings->child : NULL; found; found = found->next) {
        if (strcmp(json_text_at(found, "kind"), kind) == 0) {
            return found;
        }
    }
    return NULL;
}

void assert_clean(const cJSON *report)
{
    const cJSON *findings = json_at(report, "findings");
    for (const cJSON *found = findings ? findings->child : NULL; found; found = found->next) {
        if (strcmp(json_text_at(found, "severity"), "note") != 0) {
            cr_assert_fail("%.3000s\nwith %s", cJSON_PrintUnformatted(found),
                           cJSON_PrintUnformatted(json_at(report, "params")));
        }
    }
    if (strcmp(json_text_at(report, "status"), "ok") != 0) {
        cr_assert_fail("%.3000s", cJSON_PrintUnformatted(report));
    }
}

void assert_contains(const char *text, const char *part)
{
    cr_assert(text && strstr(text, part), "\"%s\" is not in:\n%.3000s", part, text ? text : "(nothing)");
}
