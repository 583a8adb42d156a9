#pragma once

#include <cstdint>

struct ScaleTiling {
    uint32_t count;
    uint32_t spare[7];
};
