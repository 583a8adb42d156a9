#include "isa/table.h"

const isa_family *const isa_vector_families[] = {NULL};
