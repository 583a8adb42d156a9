// The vector calls.
#pragma once

#include "ascendc/vector/binary.h"
#include "ascendc/vector/cast.h"
#include "ascendc/vector/compound.h"
#include "ascendc/vector/gathers.h"
#include "ascendc/vector/logic.h"
#include "ascendc/vector/partial_reductions.h"
#include "ascendc/vector/scalar_operand.h"
#include "ascendc/vector/unary.h"
