// The high-level calls that work on the rows or columns of a tensor. See docs/calls/high-level.md.
#pragma once

#include "ascendc/advanced/layouts/broadcast.h"
#include "ascendc/advanced/layouts/pad.h"
#include "ascendc/advanced/layouts/trans_data.h"
#include "ascendc/advanced/layouts/transpose.h"
#include "ascendc/advanced/norms/gradients.h"
#include "ascendc/advanced/norms/groups.h"
#include "ascendc/advanced/norms/layers.h"
#include "ascendc/advanced/norms/normalize.h"
#include "ascendc/advanced/norms/welford.h"
#include "ascendc/advanced/reductions/axes.h"
#include "ascendc/advanced/reductions/sums.h"
#include "ascendc/advanced/reductions/top_k.h"
#include "ascendc/advanced/softmax/flash.h"
#include "ascendc/advanced/softmax/gradients.h"
#include "ascendc/advanced/softmax/softmax.h"
