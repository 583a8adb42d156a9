#include "sim/compile/token_pass.h"

#include "isa/machine.h"
#include "sim/compile/arrays.h"
#include "sim/compile/cpp.h"
#include "sim/compile/intrinsics.h"
#include "sim/compile/syntax.h"

typedef struct {
    token_list *list;
    bool is_cpp;
    unsigned memories; // the bit of each isa_memory that the text names
    GString *entries;  // the rows of `aicsim_entries`; NULL in a whole program
} device_pass;

static bool is_kind(const token_list *list, int index)
{
    return token_is_any(list, index, WORDS("__vector__", "__cube__", "__mix__"));
}

// The word before the parameter list of the function whose declaration holds `index`.
static int function_name(const token_list *list, int index)
{
    for (;; index = token_after(list, index)) {
        index = syntax_find(list, index, WORDS("(", ";", "{"));
        if (!token_is(list, index, "(")) {
            return NO_TOKEN;
        }
        if (token_is_word(list, index - 1) && !is_kind(list, index - 1) && !syntax_is_attribute(list, index - 1)) {
            return index - 1;
        }
    }
}

// As the vendor's compiler does, an entry of no stated kind gets the cores that the code needs.
static const char *inferred_kind(unsigned memories)
{
    unsigned ub = 1U << ISA_UB;
    return !(memories & ~ub) ? "0, 1, 0" : memories & ub ? "1, 2, 1" : "1, 0, 0";
}

// What KERNEL_TASK_TYPE_DEFAULT says in an entry's body, or NULL.
static const char *kind_in_body(const token_list *list, int body)
{
    static const char *const kinds[][2] = {
        {"KERNEL_TYPE_AIV_ONLY", "0, 1, 0"},    {"KERNEL_TYPE_AIC_ONLY", "1, 0, 0"},
        {"KERNEL_TYPE_MIX_AIV_1_0", "0, 1, 1"}, {"KERNEL_TYPE_MIX_AIC_1_0", "1, 0, 1"},
        {"KERNEL_TYPE_MIX_AIC_1_1", "1, 1, 1"}, {"KERNEL_TYPE_MIX_AIC_1_2", "1, 2, 1"},
    };
    for (int i = body; i < list->tokens[body].partner; i++) {
        for (size_t kind = 0; token_is(list, i, "KERNEL_TASK_TYPE_DEFAULT") && kind < G_N_ELEMENTS(kinds); kind++) {
            if (token_is(list, token_after(list, i + 1) - 2, kinds[kind][0])) {
                return kinds[kind][1];
            }
        }
    }
    return NULL;
}

static void append_kind(GString *table, token_list *list, int kind, int body, unsigned memories)
{
    if (!is_kind(list, kind)) {
        const char *stated = kind_in_body(list, body);
        g_string_append(table, stated ? stated : inferred_kind(memories));
    } else if (!token_is(list, kind, "__mix__")) {
        g_string_append(table, token_is(list, kind, "__cube__") ? "1, 0, 0" : "0, 1, 0");
    } else if (!token_is(list, kind + 1, "(")) {
        g_string_append(table, "1, 2, 1");
    } else {
        for (int i = kind + 2; i < list->tokens[kind + 1].partner; i++) {
            bool are_words = token_is_word(list, i - 1) && token_is_word(list, i);
            g_string_append_printf(table, "%s%s", are_words ? " " : "", token_text(list, i));
        }
        g_string_append(table, ", 1");
    }
}

static bool read_entry(device_pass *pass, int global, char **error)
{
    token_list *list = pass->list;
    int name = function_name(list, global);
    if (name == NO_TOKEN) {
        return token_fail(list, global, error, "__global__ belongs before a function");
    }
    token_replace(list, global, "__attribute__((used, noinline))");
    int body = syntax_find(list, name, WORDS(";", "{"));
    if (!token_is(list, body, "{") || list->tokens[body].partner == list->count) {
        return true;
    }
    int kind = syntax_statement_start(list, global);
    while (kind < name && !is_kind(list, kind)) {
        kind++;
    }
    g_autoptr(GString) row = g_string_new(NULL);
    g_string_printf(row, "{\"%s\", ", token_text(list, name));
    append_kind(row, list, kind, body, pass->memories);
    if (pass->entries) {
        g_string_append_printf(pass->entries, "%s}, ", row->str);
    } else {
        token_replace(list, body, "{ aicsim_launch(%s}, [=]() __attribute__((always_inline)) mutable {", row->str);
        token_replace(list, list->tokens[body].partner, "}); }");
    }
    return true;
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
    bool is_group = token_is(list, index + 2, "{") && list->tokens[index + 2].partner < list->count;
    tokens_erase(list, index, index + 2 + is_group);
    if (is_group) {
        tokens_erase(list, list->tokens[index + 2].partner, list->tokens[index + 2].partner + 1);
    }
}

static bool rewrite(device_pass *pass, char **error)
{
    token_list *list = pass->list;
    if (!arrays_rewrite(list, pass->is_cpp, &pass->memories, error)) {
        return false;
    }
    for (int i = 0; i < list->count; i++) {
        if (token_is(list, i, "__global__")) {
            if (!read_entry(pass, i, error)) {
                return false;
            }
        } else if (is_kind(list, i)) {
            bool has_ratio = token_is(list, i, "__mix__") && token_is(list, i + 1, "(");
            tokens_erase(list, i, has_ratio ? token_after(list, i + 1) : i + 1);
        } else if (token_is(list, i, "[") && token_is(list, list->tokens[i].partner - 1, "aicore") &&
                   (token_is(list, i + 1, "host") || token_is(list, i + 2, "]"))) {
            tokens_erase(list, i, token_after(list, i));
        } else if (!pass->is_cpp) {
            give_config_its_default(list, i);
            drop_linkage(list, i);
        }
    }
    intrinsics_drop_unused(list, pass->is_cpp);
    if (!pass->is_cpp) {
        return true;
    }
    cpp_drop_unused_calls(list);
    cpp_test_core_at_run_time(list);
    return cpp_rewrite_launches(list, error);
}

GString *token_pass_kernel(token_list *list, bool is_cpp, char **error)
{
    g_autoptr(GString) entries = g_string_new(NULL);
    if (!rewrite(&(device_pass){list, is_cpp, .entries = entries}, error)) {
        return NULL;
    }
    GString *text = tokens_write(list);
    g_string_append_printf(
        text, "\n__attribute__((visibility(\"default\"))) aicsim_entry aicsim_entries[] = {%s{0}};\n", entries->str);
    return text;
}

GString *token_pass_program(token_list *list, char **error)
{
    return rewrite(&(device_pass){list, .is_cpp = true}, error) ? tokens_write(list) : NULL;
}

GString *token_pass_host_step(token_list *list)
{
    for (int i = 0; i < list->count; i++) {
        bool is_blas = token_starts_with(list, i, "cblas_") || token_starts_with(list, i, "openblas_");
        if (is_blas && token_is(list, i + 1, "(") && list->tokens[i].parent != NO_TOKEN) {
            const char *name = token_text(list, i);
            token_replace(list, i,
                          "__extension__({ void *aicsim_blas_function(const char *);"
                          " (__typeof__(%s) *)aicsim_blas_function(\"%s\"); })",
                          name, name);
        }
    }
    return tokens_write(list);
}
