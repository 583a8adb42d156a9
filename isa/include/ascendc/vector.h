// The vector calls.
#pragma once

#include "ascendc/tensor.h"
