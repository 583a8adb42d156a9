// A case as bytes, for another process.
#pragma once

#include "aicsim/case.h"
#include "sim/base/wire.h"

void case_put(GByteArray *wire, const aicsim_case *definition);
aicsim_case *case_take(wire_reader *wire);
