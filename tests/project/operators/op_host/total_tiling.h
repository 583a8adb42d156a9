#pragma once

#include "register/tilingdata_base.h"

namespace optiling
{

BEGIN_TILING_DATA_DEF(Share)
TILING_DATA_FIELD_DEF(uint8_t, blocks);
TILING_DATA_FIELD_DEF(uint32_t, length);
END_TILING_DATA_DEF;

BEGIN_TILING_DATA_DEF(TotalTiling)
TILING_DATA_FIELD_DEF(uint16_t, spill);
TILING_DATA_FIELD_DEF_STRUCT(Share, share);
TILING_DATA_FIELD_DEF_ARR(int32_t, 3, weights);
TILING_DATA_FIELD_DEF(int64_t, offset);
END_TILING_DATA_DEF;

REGISTER_TILING_DATA_CLASS(Total, TotalTiling)
REGISTER_TILING_DATA_CLASS(ShareOp, Share)

} // namespace optiling
