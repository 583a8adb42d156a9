// A bfloat16_t for the host code of a whole program. It converts to and from float.
#pragma once

namespace op
{
using bfloat16 = ::bfloat16_t;
}
