// The high-level calls that work element by element.
#pragma once

#include "ascendc/advanced/elements/activations.h"
#include "ascendc/advanced/elements/antiquantise.h"
#include "ascendc/advanced/elements/arithmetic.h"
#include "ascendc/advanced/elements/dequantise.h"
#include "ascendc/advanced/elements/filters.h"
#include "ascendc/advanced/elements/hyperbolic.h"
#include "ascendc/advanced/elements/powers.h"
#include "ascendc/advanced/elements/quantise.h"
#include "ascendc/advanced/elements/sequences.h"
#include "ascendc/advanced/elements/special.h"
#include "ascendc/advanced/elements/trigonometry.h"
