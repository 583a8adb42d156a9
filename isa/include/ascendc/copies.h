// DataCopy and DataCopyPad. The copies out of L0C are with Fixpipe, in cube.h.
#pragma once

#include "ascendc/copies/blocks.h"
#include "ascendc/copies/enhanced.h"
#include "ascendc/copies/layouts.h"
#include "ascendc/copies/padded.h"
#include "ascendc/copies/slices.h"
