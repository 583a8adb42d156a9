#include "isa/architecture.h"

const isa_architecture *const isa_architectures[] = {&isa_arch_2201, NULL};

const isa_architecture *isa_find_architecture(unsigned number)
{
    for (const isa_architecture *const *next = isa_architectures; *next; next++) {
        if ((unsigned)(*next)->number == number) {
            return *next;
        }
    }
    return NULL;
}

bool isa_flag_is_documented(const isa_architecture *architecture, isa_core_kind kind, isa_pipe source, isa_pipe target)
{
    bool joins_scalar_unit = source == ISA_PIPE_S || target == ISA_PIPE_S;
    if (joins_scalar_unit && !(architecture->scalar_flag_cores & kind)) {
        return false;
    }
    return isa_flag_is_legal(architecture, source, target);
}
