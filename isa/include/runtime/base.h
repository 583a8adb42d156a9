// The vendor spreads the runtime over several headers.
#include "runtime/rt_ffts.h"
