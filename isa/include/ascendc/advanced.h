// The high-level calls, other than Matmul. Each is a sequence of basic calls. See docs/calls/high-level.md.
#pragma once

#include "ascendc/advanced/elements.h"
#include "ascendc/advanced/rows.h"
