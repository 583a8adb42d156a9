#include "isa/system/system.h"

const isa_family *const isa_system_families[] = {
    &isa_sync_family, &isa_variable_family, &isa_atomic_mode_family, &isa_cache_family,
    &isa_bit_family,  &isa_uncached_family, &isa_unpublished_family, NULL};
