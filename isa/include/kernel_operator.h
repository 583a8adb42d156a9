// The basic API of Ascend C for arch 2201: the tensor API. See docs/tensor-api.md.
#pragma once

#include "ascendc/constants.h"
#include "ascendc/copies.h"
#include "ascendc/cube.h"
#include "ascendc/polling.h"
#include "ascendc/system.h"
#include "ascendc/tensor.h"
#include "ascendc/vector.h"
