#include "sim/compile/token_pass.h"

#include "sim/compile/arrays.h"
#include "sim/compile/folders.h"
#include "sim/compile/intrinsics.h"
#include "sim/compile/launches.h"
#include "sim/compile/places.h"
#include "sim/compile/syntax.h"

static bool is_ours(const token_list *list, int index, char *const *header_folders)
{
    return folders_path_within_any(list->tokens[index].file, header_folders) != NULL;
}

static bool is_kind(const token_list *list, int index)
{
    return token_starts_with(list, index, "__") &&
           token_is_any(list, index, WORDS("__vector__", "__cube__", "__mix__"));
}

// The opening brace of the entry whose declaration holds `global`, or NO_TOKEN.
static int body_of_entry(const token_list *list, int global)
{
    int body = syntax_find(list, global, WORDS(";", "{"));
    return token_is(list, body, "{") && list->tokens[body].partner < list->count ? body : NO_TOKEN;
}

static void add_launcher(const token_pass *pass, int global, int body)
{
    token_list *list = pass->list;
    g_autofree char *name = g_strconcat("aclrtlaunch_", parameters_entry_name(list, global), NULL);
    if (pass->launchers && g_hash_table_contains(pass->launchers, name)) {
        g_autofree char *launcher = parameters_define_launcher(list, global);
        token_replace(list, list->tokens[body].partner, "} %s", launcher ? launcher : "");
    }
}

static bool mark_entry(const token_pass *pass, int global, char **error)
{
    token_list *list = pass->list;
    if (!token_is(list, syntax_find(list, global, WORDS("(", ";", "{")), "(")) {
        return token_fail(list, global, error, "__global__ belongs before a function");
    }
    token_replace(list, global, "__attribute__((used, annotate(\"aicsim_entry\")))");
    int body = body_of_entry(list, global);
    if (body == NO_TOKEN) {
        return true;
    }
    if (pass->for_host) {
        tokens_erase(list, body + 1, list->tokens[body].partner);
        add_launcher(pass, global, body);
    } else if (pass->is_cpp) {
        g_autofree char *split = parameters_split_workspace(list, global, pass->workspace);
        token_replace(list, body, "{%s", split ? split : "");
    }
    return true;
}

// Its arguments are the ratios of cube and vector cores, and whether the kernel is mixed.
static void mark_kind(token_list *list, int kind)
{
    const char *opening = "__attribute__((annotate(\"aicsim_kind\", ";
    if (!token_is(list, kind, "__mix__")) {
        token_replace(list, kind, "%s%s, 0)))", opening, token_is(list, kind, "__cube__") ? "1, 0" : "0, 1");
    } else if (!token_is(list, kind + 1, "(") || list->tokens[kind + 1].partner == list->count) {
        token_replace(list, kind, "%s1, 2, 1)))", opening);
    } else {
        token_replace(list, kind, "%s", opening);
        tokens_erase(list, kind + 1, kind + 2);
        token_replace(list, list->tokens[kind + 1].partner, ", 1)))");
    }
}

// C++ gives the config unions a first value. `asc_load3d_v2_config config;` gets the same one in C.
static void give_config_its_default(token_list *list, int type)
{
    static const char *const configs[] = {"asc_fill_value_config",          "asc_store_atomic_config",
                                          "asc_l13d_fmatrix_config",        "asc_load3d_v2_config",
                                          "asc_set_l0c_copy_params_config", NULL};
    if (token_is_any(list, type, configs) && token_is_word(list, type + 1) && token_is(list, type + 2, ";") &&
        syntax_scope(list, type) == SCOPE_BLOCK) {
        token_replace(list, type + 2, " = {aicsim_default_%s};", token_text(list, type));
    }
}

// The vendor's examples put `extern "C"` before an entry, and a kernel copied from one may be saved as C.
static void drop_linkage(token_list *list, int index)
{
    if (!token_is(list, index, "extern") || !token_is(list, index + 1, "\"C\"")) {
        return;
    }
    tokens_erase(list, index, index + 2);
    int open = index + 2;
    if (token_is(list, open, "{") && list->tokens[open].partner < list->count) {
        int close = list->tokens[open].partner;
        tokens_erase(list, open, open + 1);
        tokens_erase(list, close, close + 1);
    }
}

// In C++ a function of that name is one more overload, and ours gives way to it.
static bool source_declares(const token_pass *pass, const char *name)
{
    const token_list *list = pass->list;
    for (int i = 0; i < list->count; i = token_after(list, i)) {
        if (token_is(list, i, name) && !is_ours(list, i, pass->header_folders) &&
            (token_is_word(list, i - 1) || token_is_any(list, i - 1, WORDS("*", ","))) &&
            !(pass->is_cpp && token_is(list, i + 1, "(")) && !token_is(list, i - 1, "using")) {
            return true;
        }
    }
    return false;
}

// These need no header, unless the source has a meaning of its own for the name. See intrinsics/scalar_math.h.
static void offer_scalar_math(const token_pass *pass)
{
    static const struct {
        const char *name, *in_c;
    } functions[] = {
        {"min", "(a, b) ({ __auto_type aicsim_a = (a); __auto_type aicsim_b = (b); aicsim_b < aicsim_a ? aicsim_b : "
                "aicsim_a; })"},
        {"max", "(a, b) ({ __auto_type aicsim_c = (a); __auto_type aicsim_d = (b); aicsim_c < aicsim_d ? aicsim_d : "
                "aicsim_c; })"},
        {"abs", "(a) ({ __auto_type aicsim_e = (a); aicsim_e <= 0 ? 0 - aicsim_e : aicsim_e; })"},
        {"sqrt", "(a) _Generic((a), float: __builtin_sqrtf, half: __builtin_sqrtf, default: __builtin_sqrt)(a)"},
    };
    token_list *list = pass->list;
    for (size_t i = 0; i < G_N_ELEMENTS(functions); i++) {
        bool is_taken = source_declares(pass, functions[i].name);
        if (!is_taken && !pass->is_cpp) {
            g_string_append_printf(pass->before, "#define %s%s\n", functions[i].name, functions[i].in_c);
        }
        for (int at = 0; is_taken && at < list->count; at = token_after(list, at)) {
            if (token_is(list, at, functions[i].name) && is_ours(list, at, pass->header_folders)) {
                token_replace(list, at, "aicsim_unused_%s", functions[i].name);
            }
        }
    }
}

bool token_pass_run(const token_pass *pass, char **error)
{
    token_list *list = pass->list;
    if (!arrays_label(list, error) || !launches_rewrite(list, error)) {
        return false;
    }
    for (int i = 0; i < list->count; i++) {
        if (token_is(list, i, "__global__")) {
            if (!mark_entry(pass, i, error)) {
                return false;
            }
        } else if (is_kind(list, i)) {
            mark_kind(list, i);
        } else if (token_is(list, i, "__kfc_workspace__")) {
            tokens_erase(list, i, i + 1);
        } else if (!pass->is_cpp) {
            give_config_its_default(list, i);
            drop_linkage(list, i);
        }
    }
    places_erase(list, pass->for_host);
    intrinsics_drop_unused(list, pass->is_cpp);
    offer_scalar_math(pass);
    return true;
}

int token_pass_next_entry(const token_list *list, int from)
{
    for (int i = from; i < list->count; i++) {
        if (token_is(list, i, "__global__") && body_of_entry(list, i) != NO_TOKEN) {
            return i;
        }
    }
    return NO_TOKEN;
}

bool token_pass_defines_entry(const token_list *list)
{
    return token_pass_next_entry(list, 0) != NO_TOKEN;
}

bool token_pass_defines_main(const token_list *list)
{
    for (int i = 0; i < list->count; i++) {
        if (token_is(list, i, "main") && token_is(list, i + 1, "(") && syntax_scope(list, i) == SCOPE_FILE) {
            return true;
        }
    }
    return false;
}

bool token_pass_states_only_cube(const token_list *list, char *const *header_folders)
{
    int entry_count = 0, cube_count = 0;
    for (int i = 0; i < list->count; i++) {
        if (token_is(list, i, "__global__")) {
            entry_count++;
        } else if (token_is_any(list, i, WORDS("__cube__", "KERNEL_TYPE_AIC_ONLY")) &&
                   !is_ours(list, i, header_folders)) {
            cube_count++;
        }
    }
    return cube_count > 0 && cube_count == entry_count;
}

// `(__ubuf__ T *)` or `<__ubuf__ T *>`.
bool token_pass_casts_offsets(const token_list *list, char *const *header_folders)
{
    for (int i = 0; i < list->count; i++) {
        if (token_is(list, i, "__ubuf__") && !is_ours(list, i, header_folders)) {
            int star = syntax_find(list, i, WORDS("*", ";", ","));
            if (token_is(list, star, "*") && token_is_any(list, star + 1, WORDS(")", ">"))) {
                return true;
            }
        }
    }
    return false;
}
