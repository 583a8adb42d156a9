// The cube's rows against the list of the vendor's calls.
#include "tests/cube/model.h"

#include <stdlib.h>

enum { NAME, GROUP, PIPE, CORE, SYNC_TWIN, ARITIES, TYPES };

static bool takes_types(const isa_form *form, const char *listed)
{
    for (const isa_type_pair *pair = form->types; pair && pair->source != ISA_TYPE_COUNT; pair++) {
        g_autofree char *both = g_strdup_printf("%s>%s", isa_type_name(pair->source), isa_type_name(pair->target));
        if (strcmp(listed, both) == 0 || strcmp(listed, isa_type_name(pair->target)) == 0) {
            return true;
        }
    }
    return !form->types && (strcmp(listed, "void") == 0 || strcmp(listed, isa_type_name(form->parameters->type)) == 0);
}

static void check_call(char **fields)
{
    g_auto(GStrv) arities = g_strsplit(fields[ARITIES], "|", -1);
    g_auto(GStrv) types = g_strsplit(fields[TYPES], "|", -1);
    uint32_t found_arities = 0, wanted_arities = 0, found_types = 0;
    bool has_twin = false;
    for (size_t number = 0; number < isa_form_count(); number++) {
        const isa_form *form = isa_form_at(number);
        if (strcmp(form->name, fields[NAME]) != 0) {
            continue;
        }
        cr_assert_str_eq(isa_pipe_name(form->pipe) + strlen("PIPE_"), fields[PIPE], "%s", form->name);
        cr_assert_eq(form->cores, ISA_AIC, "%s", form->name);
        found_arities |= 1U << isa_parameter_count(form);
        has_twin |= form->has_sync_twin;
        for (int i = 0; types[i]; i++) {
            found_types |= (uint32_t)takes_types(form, types[i]) << i;
        }
    }
    for (int i = 0; arities[i]; i++) {
        wanted_arities |= 1U << atoi(arities[i]);
    }
    cr_assert_eq(found_arities, wanted_arities, "the arities of %s", fields[NAME]);
    cr_assert_eq(found_types, (1U << g_strv_length(types)) - 1, "the types of %s", fields[NAME]);
    cr_assert_eq(has_twin, strcmp(fields[SYNC_TWIN], "yes") == 0, "the twin of %s", fields[NAME]);
}

Test(table, has_every_cube_call_of_the_vendor)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(SOURCE_ROOT "/../shared/isa/c-api-2201.csv", &text, NULL, NULL)) {
        cr_skip_test("the list of the vendor's calls is not here");
    }
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    int calls = 0;
    for (int i = 0; lines[i]; i++) {
        g_auto(GStrv) fields = g_strsplit(lines[i], ",", -1);
        if (g_strv_length(fields) > TYPES && g_str_has_prefix(fields[GROUP], "cube_")) {
            check_call(fields);
            calls++;
        }
    }
    cr_assert_eq(calls, 47);
}
