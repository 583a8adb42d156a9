// The parts of the token pass that only C++ needs.
#pragma once

#include "sim/compile/tokens.h"

// Takes out the calls of the kernel-facing header that the text never names, which halves the compiler's time.
void cpp_drop_unused_calls(token_list *list);
// The kind of core is known only at run time here, so an `if constexpr` that asks for it becomes a plain `if`.
void cpp_test_core_at_run_time(token_list *list);
// `kernel<<<settings>>>(arguments)` becomes `(aicsim_configure(settings), kernel(arguments))`.
bool cpp_rewrite_launches(token_list *list, char **error);
