// Template tiling keys, in a kernel. The host's build reads these lists, and aicsim instantiates the entry from them.
#pragma once

#include "aicsim/template_words.h"

#define ASCENDC_TPL_ARGS_DECL(...) static_assert(true)
#define ASCENDC_TPL_SEL(...) static_assert(true)
