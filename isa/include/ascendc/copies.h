// The copies.
#pragma once

#include "ascendc/tensor.h"
