#include "sim/base/json.h"
#include "sim/cli/options.h"

#include <stdio.h>
#include <unistd.h>

enum { LABEL_COLUMNS = 14, MOST_PARAMETERS_IN_OVERVIEW = 55, MOST_CASES_IN_OVERVIEW = 12, WIDEST_DEFAULT_COLUMNS = 16 };

static cJSON *read_case(const char *name, char **error)
{
    aicsim_case *definition = aicsim_case_open(name, error);
    g_autofree char *text = definition ? aicsim_case_json(definition) : NULL;
    aicsim_case_destroy(definition);
    return cJSON_Parse(text);
}

// Appends the name, "about", "params", "help", "space" and "cases" of an operator or of any case.
static bool describe(cJSON *operators, const char *name, bool is_bundled_operator, char **error)
{
    static const char *const keys[] = {"params", "help", "space"};
    g_auto(GStrv) cases = is_bundled_operator ? aicsim_bundled_cases(name, error) : g_new0(char *, 1);
    g_autoptr(cJSON) root = cases ? read_case(name, error) : NULL;
    if (!root) {
        return false;
    }
    cJSON *entry = json_append_object(operators);
    cJSON_AddStringToObject(entry, "name", name);
    cJSON_AddStringToObject(entry, "about", json_text_in(root, "about"));
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const cJSON *object = json_member(root, keys[i]);
        cJSON_AddItemToObject(entry, keys[i],
                              cJSON_IsObject(object) ? cJSON_Duplicate(object, true) : cJSON_CreateObject());
    }
    cJSON_AddItemToObject(entry, "cases", cJSON_CreateStringArray((const char **)cases, (int)g_strv_length(cases)));
    return true;
}

// The keys of an object, or the strings of a list, wrapped to the terminal.
static void print_names(const char *label, const cJSON *names, int most)
{
    int count = cJSON_GetArraySize(names), shown = 0, columns = cli_columns(STDOUT_FILENO);
    if (count == 0) {
        return;
    }
    g_autofree char *rest = g_strdup_printf("and %d more", count - most);
    int column = printf("  %-*s", LABEL_COLUMNS - 3, label);
    for (const cJSON *item = names->child; item && shown <= most; item = item->next, shown++) {
        const char *name = item->string ? item->string : item->valuestring;
        if (shown == most) {
            name = rest;
        }
        if (shown > 0 && column + 1 + (int)strlen(name) >= columns) {
            column = printf("\n%*s", LABEL_COLUMNS - 1, "") - 1;
        }
        column += printf(" %s", name);
    }
    putchar('\n');
}

static void print_overview(const cJSON *operators)
{
    for (const cJSON *entry = operators->child; entry; entry = entry->next) {
        printf("%s: %s\n", json_text_in(entry, "name"), json_text_in(entry, "about"));
        print_names("parameters", json_member(entry, "params"), MOST_PARAMETERS_IN_OVERVIEW);
        print_names("cases", json_member(entry, "cases"), MOST_CASES_IN_OVERVIEW);
        putchar('\n');
    }
    puts("`aicsim list OPERATOR` explains one. `aicsim run OPERATOR` or `aicsim run OPERATOR/CASE` runs it.");
}

static void print_line(char *line)
{
    puts(g_strchomp(line));
    g_free(line);
}

static char *default_text(const cJSON *value)
{
    if (cJSON_IsNull(value)) {
        return g_strdup("-");
    }
    return cJSON_IsString(value) ? g_strdup(value->valuestring) : cJSON_PrintUnformatted(value);
}

static void print_parameters(const cJSON *entry)
{
    const cJSON *first = json_member(entry, "params")->child;
    int name_columns = 0, value_columns = 0;
    for (const cJSON *item = first; item; item = item->next) {
        g_autofree char *value = default_text(item);
        name_columns = MAX(name_columns, (int)strlen(item->string));
        value_columns = CLAMP((int)strlen(value), value_columns, WIDEST_DEFAULT_COLUMNS);
    }
    if (first) {
        puts("\nParameters, for --set KEY=VALUE (-: chosen to fit, or off; *: searched by `aicsim tune`)");
    }
    for (const cJSON *item = first; item; item = item->next) {
        g_autofree char *value = default_text(item);
        print_line(g_strdup_printf(
            "%c %-*s  %-*s  %s", json_member(json_member(entry, "space"), item->string) ? '*' : ' ', name_columns,
            item->string, value_columns, value, json_text_in(json_member(entry, "help"), item->string)));
    }
}

static bool print_cases(const cJSON *entry, char **error)
{
    const cJSON *first = json_member(entry, "cases")->child;
    int name_columns = 0;
    for (const cJSON *item = first; item; item = item->next) {
        name_columns = MAX(name_columns, (int)(strlen(json_text_in(entry, "name")) + 1 + strlen(item->valuestring)));
    }
    if (first) {
        puts("\nCases");
    }
    for (const cJSON *item = first; item; item = item->next) {
        g_autofree char *name = g_strconcat(json_text_in(entry, "name"), "/", item->valuestring, NULL);
        g_autoptr(cJSON) root = read_case(name, error);
        if (!root) {
            return false;
        }
        bool inherits = g_str_equal(json_text_in(root, "about"), json_text_in(entry, "about"));
        print_line(g_strdup_printf("  %-*s  %s", name_columns, name, inherits ? "" : json_text_in(root, "about")));
    }
    return true;
}

static bool list(const cli_options *options, cJSON *root, char **error)
{
    const char *wanted = options->operands[0];
    cJSON_AddNumberToObject(root, "format", 1);
    cJSON *operators = cJSON_AddArrayToObject(root, "operators");
    g_auto(GStrv) bundled = aicsim_bundled_operators();
    const char *const *names = (const char *const *)(wanted ? options->operands : bundled);
    for (const char *const *name = names; *name; name++) {
        if (!describe(operators, *name, g_strv_contains((const char *const *)bundled, *name), error)) {
            return false;
        }
    }

    if (options->json) {
        cli_print_json(root);
    } else if (!wanted) {
        print_overview(operators);
    } else {
        const char *about = json_text_in(operators->child, "about");
        printf("%s%s%s\n", wanted, *about ? ": " : "", about);
        print_parameters(operators->child);
        return print_cases(operators->child, error);
    }
    return true;
}

int command_list(int argc, char **argv)
{
    static const cli_usage usage = {
        .name = "list",
        .operands = "[OPERATOR|CASE]",
        .summary = "Lists the bundled operators, their parameters and cases, or explains one operator or case.",
        .max_operands = 1,
    };
    g_auto(cli_options) options = {0};
    if (!cli_parse(&usage, argc, argv, &options)) {
        return EXIT_BAD_INPUT;
    }
    g_autofree char *error = NULL;
    g_autoptr(cJSON) root = cJSON_CreateObject();
    return list(&options, root, &error) ? EXIT_OK : cli_refuse(&options, "%s", error);
}
