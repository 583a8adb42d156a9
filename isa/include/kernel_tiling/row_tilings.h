// The plain form of the tiling structs in row_tilings.def. It has the same bytes as the host's form.
#pragma once

#include <stdint.h>

namespace AscendC::tiling
{
// clang-format off
#define AICSIM_TILING_BEGIN(name) struct alignas(8) name {
#define AICSIM_FIELD(type, name) type name = 0;
#define AICSIM_TILING_END(name) };
// clang-format on
#include "kernel_tiling/row_tilings.def"
} // namespace AscendC::tiling
