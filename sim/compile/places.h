// The words that say where a function runs: `__aicore__`, `__host__`, `[aicore]` and `[host, aicore]`.
#pragma once

#include "sim/compile/tokens.h"

// Takes them out. For the host, a function that only a core runs also loses its body, as with the vendor's compiler,
// since that body may use what headers declare only for a core.
void places_erase(token_list *list, bool for_host);
