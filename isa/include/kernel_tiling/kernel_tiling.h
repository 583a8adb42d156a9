// The tiling structs of the high-level calls, which a project's own tiling struct may hold.
#pragma once

#include "ascendc/matmul/tiling.h"
#include "kernel_tiling/row_tilings.h"

#include <stdint.h>

#define AICSIM_TILING_BEGIN(name) using AscendC::tiling::name;
#define AICSIM_FIELD(type, name)
#define AICSIM_TILING_END(name)
#include "kernel_tiling/row_tilings.def"
