// A platform as bytes, for another process.
#pragma once

#include "aicsim/platform.h"
#include "sim/base/wire.h"

void platform_put(GByteArray *wire, const aicsim_platform *platform);
aicsim_platform *platform_take(wire_reader *wire);
