// The cube unit's loads, Mmad and Fixpipe.
#pragma once

#include "ascendc/tensor.h"
