#include "sim/compile/places.h"

#include "sim/compile/syntax.h"

// `[aicore]`, `[host, aicore]` or `[aicore, host]`, before or after a function's type. An index would be followed by no
// word.
static bool is_place_list(const token_list *list, int open)
{
    if (!token_is(list, open, "[") || !token_is_any(list, open + 1, WORDS("aicore", "host"))) {
        return false;
    }
    int close = list->tokens[open].partner;
    bool is_pair =
        close == open + 4 && token_is(list, open + 2, ",") && token_is_any(list, open + 3, WORDS("aicore", "host"));
    bool precedes_declaration = token_is_word(list, close + 1) || token_is_any(list, close + 1, WORDS("~", "::", "{"));
    return is_pair || (close == open + 2 && precedes_declaration && token_is(list, open + 1, "aicore"));
}

// The host may run it, or needs its body to work out a constant or a type.
static bool host_needs_body(const token_list *list, int place, int body)
{
    for (int i = syntax_statement_start(list, place); i < body; i = token_after(list, i)) {
        bool deduces_type = token_is(list, i, "auto") && !token_is_any(list, i - 1, WORDS("<", ","));
        if (deduces_type || token_is_any(list, i, WORDS("constexpr", "decltype", "__host__", "__global__"))) {
            return true;
        }
    }
    return false;
}

static void erase_body(token_list *list, int place)
{
    // A variable, and a constructor with a list of initial values, have other braces. They stay as they are.
    int body = syntax_find(list, place, WORDS("{", ";", "=", ":"));
    if (!token_is(list, body, "{") || list->tokens[body].partner == list->count ||
        syntax_find(list, place, WORDS("(")) > body || host_needs_body(list, place, body)) {
        return;
    }
    tokens_erase(list, body + 1, list->tokens[body].partner);
    // The host's runtime reports any call of the instruction table.
    token_replace(list, body, "{ aicsim_call(0); __builtin_trap();");
}

void places_erase(token_list *list, bool for_host)
{
    for (int i = 0; i < list->count; i++) {
        bool is_word = token_starts_with(list, i, "__") && token_is_any(list, i, WORDS("__aicore__", "__host__"));
        if (!is_word && !is_place_list(list, i)) {
            continue;
        }
        bool is_core_alone = is_word ? token_is(list, i, "__aicore__") : list->tokens[i].partner == i + 2;
        if (for_host && is_core_alone) {
            erase_body(list, i);
        }
        tokens_erase(list, i, token_after(list, i));
    }
}
