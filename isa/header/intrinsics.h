// The compiler's intrinsics, as overloaded functions with the vendor's parameter types.
#pragma once

#include "isa/architecture.h"

// Prints aicsim_intrinsics.h. Each declaration has a line of its own, so that the token pass can take it out.
void intrinsics_write_header(const isa_architecture *architecture);
