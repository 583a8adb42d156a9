#include "isa/table.h"

const isa_family *const isa_cube_families[] = {NULL};
