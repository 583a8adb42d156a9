// The vendor's name for this part of AscendC::Std.
#include "ascendc/std/type_traits.h"
