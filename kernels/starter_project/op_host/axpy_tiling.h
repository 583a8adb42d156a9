#pragma once

#include "register/tilingdata_base.h"

namespace optiling
{

BEGIN_TILING_DATA_DEF(AxpyTilingData)
TILING_DATA_FIELD_DEF(uint64_t, totalLength); // elements
TILING_DATA_FIELD_DEF(uint32_t, tileLength);  // elements in one copy
TILING_DATA_FIELD_DEF(float, alpha);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Axpy, AxpyTilingData)

} // namespace optiling
