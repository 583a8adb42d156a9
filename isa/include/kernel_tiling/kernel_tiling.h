// The tiling structs of the high-level calls, which a project's own tiling struct may hold.
#pragma once

#include <stdint.h>
