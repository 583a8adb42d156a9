// The calls that make cores wait for each other by polling GM.
#pragma once

#include "ascendc/polling/cube_groups.h"
#include "ascendc/polling/vector_cores.h"
