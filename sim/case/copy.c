// A copy is made the way a worker gets its case, so whatever a run needs of a case reaches a worker too.
#include "sim/case/copy.h"

#include "sim/case/case.h"

void case_put(GByteArray *wire, const aicsim_case *definition)
{
    wire_put_text(wire, definition->name);
    wire_put_text(wire, definition->path);
    wire_put_text(wire, definition->operator_name);
    wire_put_text(wire, definition->kernel_folder);
    wire_put_text(wire, definition->python);
    wire_put_tree(wire, definition->root);
    wire_put(wire, &definition->seed, sizeof definition->seed);
}

aicsim_case *case_take(wire_reader *wire)
{
    aicsim_case *definition = g_new0(aicsim_case, 1);
    definition->name = g_strdup(wire_take_text(wire));
    definition->path = g_strdup(wire_take_text(wire));
    definition->operator_name = g_strdup(wire_take_text(wire));
    definition->kernel_folder = g_strdup(wire_take_text(wire));
    definition->python = g_strdup(wire_take_text(wire));
    definition->root = wire_take_tree(wire);
    wire_take(wire, &definition->seed, sizeof definition->seed);
    return definition;
}

aicsim_case *aicsim_case_copy(const aicsim_case *definition)
{
    g_autoptr(GByteArray) wire = g_byte_array_new();
    case_put(wire, definition);
    return case_take(&(wire_reader){wire->data, wire->len});
}
