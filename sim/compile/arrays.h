// Turns the declarations of on-chip variables into named, bounded allocations, and takes the qualifiers out.
#pragma once

#include "sim/compile/tokens.h"

// Sets the bit of each isa_memory whose qualifier the text uses.
bool arrays_rewrite(token_list *list, bool is_cpp, unsigned *memories, char **error);
