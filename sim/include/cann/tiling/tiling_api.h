// The host side of the high-level calls.
#pragma once

#include "graph/tensor.h"
#include "register/tilingdata_base.h"
#include "tiling/advanced/elements.h"
#include "tiling/advanced/filters.h"
#include "tiling/advanced/layer_norms.h"
#include "tiling/advanced/layouts.h"
#include "tiling/advanced/norms.h"
#include "tiling/advanced/quantisation.h"
#include "tiling/advanced/reductions.h"
#include "tiling/advanced/softmax.h"
#include "tiling/advanced/sorts.h"
#include "tiling/matmul_tiling.h"
#include "tiling/platform/platform_ascendc.h"
