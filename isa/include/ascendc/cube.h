// The cube unit: the loads into L0A and L0B, Mmad, and the ways out of L0C.
#pragma once

#include "ascendc/cube/fill.h"
#include "ascendc/cube/fixpipe.h"
#include "ascendc/cube/fixpipe_bursts.h"
#include "ascendc/cube/load_2d.h"
#include "ascendc/cube/load_3d.h"
#include "ascendc/cube/mmad.h"
#include "ascendc/cube/other_chips.h"
#include "ascendc/cube/write_out.h"
