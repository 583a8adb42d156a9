// Takes the memory qualifiers out, and labels each variable that one puts in a memory, for aicsim-lower to place.
#pragma once

#include "sim/compile/tokens.h"

bool arrays_label(token_list *list, char **error);
