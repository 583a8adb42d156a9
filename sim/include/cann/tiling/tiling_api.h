// The host side of the high-level calls.
#pragma once

#include "graph/tensor.h"
#include "register/tilingdata_base.h"
#include "tiling/advanced/elements.h"
#include "tiling/advanced/filters.h"
#include "tiling/advanced/quantisation.h"
#include "tiling/platform/platform_ascendc.h"
