// DataCopy and DataCopyPad. The copies out of L0C are with Fixpipe, in cube.h.
#pragma once

#include "ascendc/copies/blocks.h"
#include "ascendc/copies/padded.h"
