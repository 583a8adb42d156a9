#include "sim/compile/parameters.h"

#include "sim/compile/syntax.h"

typedef struct {
    int first, end; // without a default value
} parameter;

static int opening_of_parameters(const token_list *list, int global)
{
    int open = syntax_find(list, global, WORDS("("));
    while (syntax_is_attribute(list, open - 1) || token_is(list, open - 1, "__mix__")) {
        open = syntax_find(list, token_after(list, open), WORDS("("));
    }
    return open;
}

const char *parameters_entry_name(token_list *list, int global)
{
    return token_text(list, opening_of_parameters(list, global) - 1);
}

static int end_of_parameter(const token_list *list, int index, int close)
{
    for (int depth = 0; index < close && (depth > 0 || !token_is(list, index, ",")); index = token_after(list, index)) {
        depth += syntax_angle_step(list, index);
    }
    return index;
}

static GArray *read_parameters(const token_list *list, int global)
{
    GArray *parameters = g_array_new(FALSE, FALSE, sizeof(parameter));
    int open = opening_of_parameters(list, global), close = token_after(list, open) - 1;
    if (close == open + 2 && token_is(list, open + 1, "void")) {
        return parameters;
    }
    for (int first = open + 1, end = 0; first < close; first = end + 1) {
        end = end_of_parameter(list, first, close);
        parameter next = {first, MIN(end, syntax_find(list, first, WORDS("=")))};
        g_array_append_val(parameters, next);
    }
    return parameters;
}

static bool holds(const token_list *list, parameter within, const char *word)
{
    return syntax_find(list, within.first, WORDS(word)) < within.end;
}

static bool is_number_word(token_list *list, int index)
{
    return g_regex_match_simple("^(u?int(8|16|32|64|ptr)_t|s?size_t|(un)?signed|char|short|int|long|bool|float|double|"
                                "half|bfloat16_t)$",
                                token_text(list, index), 0, 0);
}

// A number keeps its type. The caller has no need to know any other: a struct is passed by its address.
static char *launcher_type(token_list *list, parameter given)
{
    if (holds(list, given, "*")) {
        return g_strdup("const void *");
    }
    g_autoptr(GString) type = g_string_new(NULL);
    for (int i = given.first; i < given.end; i = token_after(list, i)) {
        if (is_number_word(list, i)) {
            g_string_append_printf(type, "%s ", token_text(list, i));
        }
    }
    return g_strdup(type->len > 0 ? type->str : "const void *");
}

static bool is_template(const token_list *list, int global)
{
    for (int i = opening_of_parameters(list, global); i >= 0 && !token_is_any(list, i, WORDS(";", "{", "}")); i--) {
        if (token_is(list, i, "template")) {
            return true;
        }
    }
    return false;
}

char *parameters_declare_launcher(token_list *list, int global)
{
    if (is_template(list, global)) {
        return NULL;
    }
    g_autoptr(GArray) parameters = read_parameters(list, global);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "extern \"C\" uint32_t aclrtlaunch_%s(uint32_t blocks, void *stream",
                    parameters_entry_name(list, global));
    for (guint i = 0; i < parameters->len; i++) {
        g_autofree char *type = launcher_type(list, g_array_index(parameters, parameter, i));
        g_string_append_printf(text, ", %saicsim_argument_%u", type, i);
    }
    return g_string_free(g_string_append_c(text, ')'), FALSE);
}

char *parameters_define_launcher(token_list *list, int global)
{
    g_autofree char *declaration = parameters_declare_launcher(list, global);
    if (!declaration) {
        return NULL;
    }
    g_autoptr(GArray) parameters = read_parameters(list, global);
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "%s __attribute__((noinline)); %s { return ::aicsim::launch_for(__builtin_return_address(0), ",
                    declaration, declaration);
    g_string_append_printf(text, "%s, blocks, stream", parameters_entry_name(list, global));
    for (guint i = 0; i < parameters->len; i++) {
        g_string_append_printf(text, ", aicsim_argument_%u", i);
    }
    return g_string_free(g_string_append(text, "); }"), FALSE);
}

static const parameter *find_workspace(const token_list *list, const GArray *parameters, workspace_place place)
{
    for (guint i = 0; i < parameters->len; i++) {
        if (holds(list, g_array_index(parameters, parameter, i), "__kfc_workspace__")) {
            return &g_array_index(parameters, parameter, i);
        }
    }
    if (place == WORKSPACE_NOWHERE || parameters->len == 0) {
        return NULL;
    }
    guint from_end = place == WORKSPACE_BEFORE_TILING && parameters->len > 1 ? 2 : 1;
    return &g_array_index(parameters, parameter, parameters->len - from_end);
}

char *parameters_split_workspace(token_list *list, int global, workspace_place place)
{
    g_autoptr(GArray) parameters = read_parameters(list, global);
    const parameter *workspace = find_workspace(list, parameters, place);
    if (!workspace) {
        return NULL;
    }
    int last = workspace->end - 1;
    if (token_is(list, last, "*")) {
        token_replace(list, last, "*aicsim_workspace");
        return g_strdup("::aicsim::split_workspace(aicsim_workspace);");
    }
    return g_strdup_printf("::aicsim::split_workspace(%s);", token_text(list, last));
}
