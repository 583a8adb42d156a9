// How a conversion rounds, for the vector Cast and the scalar one.
#pragma once

#include "ascendc/base.h"

namespace AscendC
{

enum class RoundMode : uint8_t { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };

} // namespace AscendC
