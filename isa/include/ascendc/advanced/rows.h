// The high-level calls that work on the rows or columns of a tensor.
#pragma once

#include "ascendc/advanced/temporary.h"
