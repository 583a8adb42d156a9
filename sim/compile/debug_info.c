#include "sim/compile/debug_info.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

typedef struct {
    Dwarf_Die die;
    Dwarf_Addr start, end;
} function_range;

struct debug_info {
    Dwarf *dwarf;
    GArray *functions; // of function_range
};

static void collect_functions(debug_info *info, Dwarf_Die *parent)
{
    Dwarf_Die child;
    for (int status = dwarf_child(parent, &child); status == 0; status = dwarf_siblingof(&child, &child)) {
        function_range function = {.die = child};
        if (dwarf_tag(&child) == DW_TAG_subprogram && dwarf_lowpc(&child, &function.start) == 0 &&
            dwarf_highpc(&child, &function.end) == 0) {
            g_array_append_val(info->functions, function);
        }
        collect_functions(info, &child);
    }
}

debug_info *debug_info_open(int file)
{
    debug_info *info = g_new(debug_info, 1);
    *info = (debug_info){dwarf_begin(file, DWARF_C_READ), g_array_new(FALSE, FALSE, sizeof(function_range))};
    Dwarf_Die unit_die;
    for (Dwarf_CU *unit = NULL; dwarf_get_units(info->dwarf, unit, &unit, NULL, NULL, &unit_die, NULL) == 0;) {
        collect_functions(info, &unit_die);
    }
    return info;
}

void debug_info_close(debug_info *info)
{
    dwarf_end(info->dwarf);
    g_array_unref(info->functions);
    g_free(info);
}

// NULL if the address is in none.
static function_range *function_at(const debug_info *info, uint64_t address)
{
    for (guint i = 0; i < info->functions->len; i++) {
        function_range *function = &g_array_index(info->functions, function_range, i);
        if (address >= function->start && address < function->end) {
            return function;
        }
    }
    return NULL;
}

static const char *name_of(Dwarf_Die *die)
{
    const char *name = dwarf_diename(die);
    return name ? name : "";
}

static Dwarf_Word number_of(Dwarf_Die *die, unsigned attribute_name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr_integrate(die, attribute_name, &attribute), &number);
    return number;
}

// Without typedefs and qualifiers. False for void.
static bool type_of(Dwarf_Die *die, Dwarf_Die *type)
{
    Dwarf_Attribute attribute;
    Dwarf_Die named;
    return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &named) &&
           dwarf_peel_type(&named, type) == 0;
}

static isa_type type_of_size(const isa_type by_size[4], int size_bytes)
{
    return size_bytes >= 1 && size_bytes <= 8 ? by_size[g_bit_nth_msf(size_bytes, -1)] : ISA_VOID;
}

static isa_type number_type(Dwarf_Die *type)
{
    static const isa_type reals[] = {ISA_VOID, ISA_HALF, ISA_FLOAT, ISA_DOUBLE};
    static const isa_type signed_integers[] = {ISA_INT8, ISA_INT16, ISA_INT32, ISA_INT64};
    static const isa_type unsigned_integers[] = {ISA_UINT8, ISA_UINT16, ISA_UINT32, ISA_UINT64};
    if (dwarf_tag(type) == DW_TAG_enumeration_type) {
        return type_of_size(signed_integers, dwarf_bytesize(type));
    }
    if (dwarf_tag(type) != DW_TAG_base_type) {
        if (g_str_equal(name_of(type), "bfloat16_t")) {
            return ISA_BFLOAT16;
        }
        return g_str_equal(name_of(type), "int4b_t") ? ISA_INT4 : ISA_VOID;
    }
    switch (number_of(type, DW_AT_encoding)) {
    case DW_ATE_float:
        return type_of_size(reals, dwarf_bytesize(type));
    case DW_ATE_signed:
    case DW_ATE_signed_char:
        return type_of_size(signed_integers, dwarf_bytesize(type));
    default:
        return type_of_size(unsigned_integers, dwarf_bytesize(type));
    }
}

// A struct with no data is not passed at all.
static bool has_data(Dwarf_Die *type)
{
    Dwarf_Die child, base;
    for (int status = dwarf_child(type, &child); status == 0; status = dwarf_siblingof(&child, &child)) {
        if ((dwarf_tag(&child) == DW_TAG_member && !dwarf_hasattr(&child, DW_AT_declaration)) ||
            (dwarf_tag(&child) == DW_TAG_inheritance && type_of(&child, &base) && has_data(&base))) {
            return true;
        }
    }
    return false;
}

static kernel_parameter describe_parameter(Dwarf_Die *die)
{
    kernel_parameter parameter = {.name = name_of(die)};
    Dwarf_Die type, pointee;
    if (!type_of(die, &type)) {
        return parameter;
    }
    int tag = dwarf_tag(&type);
    if (tag == DW_TAG_pointer_type) {
        parameter.is_pointer = true;
        parameter.type = type_of(&type, &pointee) ? number_type(&pointee) : ISA_VOID;
        parameter.size_bytes = sizeof(void *);
        return parameter;
    }
    parameter.type = number_type(&type);
    parameter.is_struct = parameter.type == ISA_VOID &&
                          (tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type);
    parameter.size_bytes = parameter.is_struct && !has_data(&type) ? 0 : MAX(dwarf_bytesize(&type), 0);
    return parameter;
}

GArray *debug_info_parameters(debug_info *info, uint64_t address)
{
    GArray *parameters = g_array_new(FALSE, FALSE, sizeof(kernel_parameter));
    function_range *function = function_at(info, address);
    Dwarf_Die child;
    for (int status = function ? dwarf_child(&function->die, &child) : 1; status == 0;
         status = dwarf_siblingof(&child, &child)) {
        if (dwarf_tag(&child) == DW_TAG_formal_parameter) {
            kernel_parameter parameter = describe_parameter(&child);
            g_array_append_val(parameters, parameter);
        }
    }
    return parameters;
}

// Appends the frames of the calls that were inlined into `scope` at the address, and leaves in `frame` the place in
// the scope's own function.
static void unwind_inlined(Dwarf_Die *scope, uint64_t address, Dwarf_Files *files, source_frame *frame, GArray *frames)
{
    Dwarf_Die child;
    int status = dwarf_child(scope, &child);
    while (status == 0 && dwarf_haspc(&child, address) != 1) {
        status = dwarf_siblingof(&child, &child);
    }
    if (status != 0) {
        return;
    }
    unwind_inlined(&child, address, files, frame, frames);
    if (dwarf_tag(&child) == DW_TAG_inlined_subroutine) {
        frame->function = name_of(&child);
        g_array_append_val(frames, *frame);
        frame->path = dwarf_filesrc(files, number_of(&child, DW_AT_call_file), NULL, NULL);
        frame->line = (int)number_of(&child, DW_AT_call_line);
        frame->column = (int)number_of(&child, DW_AT_call_column);
    }
}

void debug_info_frames(debug_info *info, uint64_t address, GArray *frames)
{
    function_range *function = function_at(info, address);
    Dwarf_Die unit;
    Dwarf_Files *files = NULL;
    if (!function || !dwarf_diecu(&function->die, &unit, NULL, NULL) || dwarf_getsrcfiles(&unit, &files, NULL) != 0) {
        return;
    }
    Dwarf_Line *line = dwarf_getsrc_die(&unit, address);
    source_frame frame = {.path = dwarf_linesrc(line, NULL, NULL)};
    dwarf_lineno(line, &frame.line);
    dwarf_linecol(line, &frame.column);
    unwind_inlined(&function->die, address, files, &frame, frames);
    frame.function = name_of(&function->die);
    g_array_append_val(frames, frame);
}
