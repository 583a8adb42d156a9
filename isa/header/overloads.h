// The instruction table as a compiler sees it: names, each with lengths, each with the overloads of that length.
#pragma once

#include "isa/table.h"

#include <glib.h>

typedef struct {
    const isa_form *form;
    unsigned form_number;
    isa_type_pair types;
} overload;

// The overloads of one name that take one count of arguments.
typedef struct {
    int length;
    GArray *overloads;
} overload_set;

typedef struct {
    char *name;
    bool is_sync_twin;
    GArray *sets; // of overload_set
} call_name;

// Of call_name, in the order of the table: the intrinsics, or the C API. A `_sync` twin is a name of its own.
GArray *overloads_by_name(const isa_architecture *architecture, bool of_intrinsics);

// Pointers to all its overloads.
GPtrArray *overloads_of(const call_name *name);

isa_type overload_parameter_type(const overload *choice, int position);
// The width of the C integer that holds a field.
unsigned parameter_type_bits(const isa_parameter *field);
bool parameter_is_address(const isa_parameter *parameter);
// True if the parameter's type comes from the form's type pair.
bool parameter_is_generic(const isa_parameter *parameter);
