// `kernel<<<settings>>>(arguments)` becomes `(aicsim_configure(settings), kernel(arguments))`.
#pragma once

#include "sim/compile/tokens.h"

bool launches_rewrite(token_list *list, char **error);
