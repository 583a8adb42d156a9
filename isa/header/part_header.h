// A part of the tensor API, which here comes as a whole.
#include "kernel_operator.h"
