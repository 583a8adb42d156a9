// The calls that make cores wait for each other by polling GM.
#pragma once

#include "ascendc/tensor.h"
