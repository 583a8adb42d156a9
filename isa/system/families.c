#include "isa/table.h"

const isa_family *const isa_system_families[] = {NULL};
