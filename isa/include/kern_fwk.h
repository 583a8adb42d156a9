// The vendor spreads its CPU harness over several headers.
#include "tikicpulib.h"
