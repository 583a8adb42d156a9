// Writes the calls of the kernel-facing header from the instruction table.
//
//     generate-calls c           macros that pick an overload by the count and the types of the arguments
//     generate-calls c++         function templates with the same bodies
//     generate-calls enums       the enumerations that every kernel sees
//     generate-calls intrinsics  the compiler's intrinsics, for both languages
#include "isa/header/enums.h"
#include "isa/header/intrinsics.h"
#include "isa/header/selection.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_PRINTED_VALUES = 24 };

static const overload *overload_at(const overload_set *set, guint index)
{
    return &g_array_index(set->overloads, overload, index);
}

static const isa_parameter *parameter_at(const overload_set *set, int position)
{
    return &overload_at(set, 0)->form->parameters[position];
}

static void require_one_shape(const overload_set *set)
{
    for (guint i = 1; i < set->overloads->len; i++) {
        const isa_form *form = overload_at(set, i)->form;
        for (int position = 0; position < set->length; position++) {
            if (parameter_is_address(&form->parameters[position]) !=
                parameter_is_address(parameter_at(set, position))) {
                fprintf(stderr, "%s: forms of one length differ on whether %s is a pointer\n", form->name,
                        form->parameters[position].name);
                exit(EXIT_FAILURE);
            }
        }
    }
}

static void write_type_of_argument(const isa_parameter *parameter, int position)
{
    if (parameter->kind == ISA_HOST_POINTER && parameter_is_generic(parameter)) {
        printf("aicsim_t%d=AICSIM_POINTEE(*(a%d)),", position, position);
    } else if (parameter->kind == ISA_POINTER || parameter->kind == ISA_HOST_POINTER) {
        printf("aicsim_t%d=AICSIM_POINTEE(a%d),", position, position);
    } else {
        printf("aicsim_t%d=AICSIM_TYPE(a%d),", position, position);
    }
}

// The first argument of AICSIM_BITS, as an expression over the call's code.
static char *number_type(const isa_parameter *parameter)
{
    if (parameter->kind != ISA_VALUE) {
        return g_strdup_printf("%d", parameter->field_bits == 1 ? ISA_TYPE_COUNT : ISA_UINT64);
    }
    if (parameter_is_generic(parameter)) {
        int shift = parameter->type == ISA_SOURCE_TYPE ? ISA_CODE_SOURCE_SHIFT : ISA_CODE_TARGET_SHIFT;
        return g_strdup_printf("aicsim_code>>%d&%d", shift, ISA_CODE_TYPE_MASK);
    }
    return g_strdup_printf("%d", parameter->type);
}

static void write_number(const overload_set *set, int position)
{
    const isa_parameter *first = parameter_at(set, position);
    g_autofree char *usual = number_type(first);
    g_autoptr(GString) exceptions = g_string_new(NULL);
    for (guint i = 1; i < set->overloads->len; i++) {
        const overload *choice = overload_at(set, i);
        g_autofree char *type = number_type(&choice->form->parameters[position]);
        if (choice->form != overload_at(set, i - 1)->form && !g_str_equal(type, usual)) {
            g_string_append_printf(exceptions, "(uint16_t)aicsim_code==%u?%s:", choice->form_number, type);
        }
    }
    if (first->kind == ISA_VALUE || exceptions->len > 0) {
        printf("uint64_t aicsim_w%d=AICSIM_BITS(%s%s,a%d);", position, exceptions->str, usual, position);
    } else {
        printf("%s aicsim_w%d=(a%d);", first->field_bits == 1 ? "bool" : "uint64_t", position, position);
    }
}

// Each argument initialises a variable. That checks its type, and evaluates from left to right as the card's compiler
// does.
static void write_word(const overload_set *set, int position)
{
    const isa_parameter *parameter = parameter_at(set, position);
    switch (parameter->kind) {
    case ISA_POINTER:
    case ISA_HOST_POINTER:
        printf("%svolatile void*aicsim_w%d=(a%d);", parameter->writes ? "" : "const ", position, position);
        break;
    case ISA_RESULT:
        printf("%s*aicsim_w%d=&(a%d);", parameter->c_type ? parameter->c_type : "void", position, position);
        break;
    case ISA_CONFIG:
        printf("%s aicsim_c%d=(a%d);uint64_t aicsim_w%d=aicsim_c%d.config;", parameter->c_type, position, position,
               position, position);
        break;
    case ISA_OFFSET:
        printf("uint64_t aicsim_w%d=(uint64_t)(a%d);", position, position);
        break;
    default:
        write_number(set, position);
    }
}

// Statements over the arguments a0, a1, ...; the last one is an expression with the call's value.
static void write_body(const call_name *name, const overload_set *set, const char *before_value)
{
    uint32_t tested = 0;
    g_autofree char *selection = selection_expression(set, name->is_sync_twin, &tested);
    printf("enum{");
    for (int i = -1; (i = g_bit_nth_lsf(tested, i)) >= 0;) {
        write_type_of_argument(parameter_at(set, i), i);
    }
    printf("aicsim_code=%s};", selection);
    if (tested) {
        g_autofree char *types = selection_describe(set, tested);
        printf("AICSIM_REQUIRE(aicsim_code>=0,\"%s: %s\");", name->name, types);
    }
    for (int i = 0; i < set->length; i++) {
        write_word(set, i);
    }
    const char *returned = isa_type_name(overload_at(set, 0)->form->returns);
    bool is_real = overload_at(set, 0)->form->returns >= ISA_HALF;
    if (is_real) {
        printf("union{uint64_t bits;%s value;}aicsim_result={aicsim_call(aicsim_code", returned);
    } else {
        printf("%s(%s)aicsim_call(aicsim_code", before_value, returned);
    }
    for (int i = 0; i < set->length; i++) {
        printf(",(uint64_t)aicsim_w%d", i);
    }
    if (is_real) {
        printf(")};%saicsim_result.value;", before_value);
    } else {
        printf(");");
    }
}

static void write_usage(const call_name *name)
{
    for (guint i = 0; i < name->sets->len; i++) {
        const overload_set *set = &g_array_index(name->sets, overload_set, i);
        printf("%s%s(", i ? " or " : "", name->name);
        for (int position = 0; position < set->length; position++) {
            printf("%s%s", position ? ", " : "", parameter_at(set, position)->name);
        }
        printf(")");
    }
}

static void write_macros(const call_name *name)
{
    printf("#define %s(...) AICSIM_BY_COUNT(aicsim_has_%s_,\"", name->name, name->name);
    write_usage(name);
    printf("\",__VA_ARGS__)\n");
    for (guint i = 0; i < name->sets->len; i++) {
        const overload_set *set = &g_array_index(name->sets, overload_set, i);
        printf("#define aicsim_has_%s_%d ,aicsim_%s_%d\n", name->name, set->length, name->name, set->length);
        printf("#define aicsim_%s_%d(usage", name->name, set->length);
        for (int position = 0; position < set->length; position++) {
            printf(",a%d", position);
        }
        printf(") __extension__({");
        write_body(name, set, "");
        printf("})\n");
    }
}

// A pointer that may be absent keeps its own type, so that 0 and NULL convert to it.
static bool is_deduced(const isa_parameter *parameter)
{
    return parameter->kind != ISA_CONFIG && (parameter->kind != ISA_HOST_POINTER || parameter->type != ISA_VOID);
}

static void write_template_parameter(const isa_parameter *parameter, int position)
{
    if (parameter->kind == ISA_CONFIG) {
        printf("%sconst %s&a%d", position ? "," : "", parameter->c_type, position);
    } else if (!is_deduced(parameter)) {
        printf("%sconst volatile void*a%d", position ? "," : "", position);
    } else {
        printf("%sT%d%s a%d", position ? "," : "", position, parameter->kind == ISA_RESULT ? "&" : "", position);
    }
}

static void write_templates(const call_name *name)
{
    for (guint i = 0; i < name->sets->len; i++) {
        const overload_set *set = &g_array_index(name->sets, overload_set, i);
        printf("template<int aicsim_generated=0");
        for (int position = 0; position < set->length; position++) {
            if (is_deduced(parameter_at(set, position))) {
                printf(",class T%d", position);
            }
        }
        printf(">AICSIM_INLINE %s %s(", isa_type_name(overload_at(set, 0)->form->returns), name->name);
        for (int position = 0; position < set->length; position++) {
            write_template_parameter(parameter_at(set, position), position);
        }
        printf("){");
        write_body(name, set, "return ");
        printf("}\n");
    }
    // The catch-all must lose to a conversion, which only an ellipsis does, but that ties with a call of no arguments.
    bool may_be_empty = g_array_index(name->sets, overload_set, 0).length == 0;
    printf("template<int aicsim_generated=0,class...T>int %s(%s){static_assert(aicsim_generated,"
           "AICSIM_WRONG_ARGUMENTS\"",
           name->name, may_be_empty ? "T..." : "...");
    write_usage(name);
    printf("\");return 0;}\n");
}

static void write_printables(void)
{
    printf("#define AICSIM_PRINTABLES_1(value) AICSIM_PRINTABLE(value)\n");
    for (int count = 2; count <= MOST_PRINTED_VALUES; count++) {
        printf("#define AICSIM_PRINTABLES_%d(value,...) AICSIM_PRINTABLE(value),AICSIM_PRINTABLES_%d(__VA_ARGS__)\n",
               count, count - 1);
    }
}

static void write_calls(const isa_architecture *architecture, void (*write_name)(const call_name *name))
{
    g_autoptr(GArray) names = overloads_by_name(architecture, false);
    for (guint i = 0; i < names->len; i++) {
        const call_name *name = &g_array_index(names, call_name, i);
        for (guint set = 0; set < name->sets->len; set++) {
            require_one_shape(&g_array_index(name->sets, overload_set, set));
        }
        write_name(name);
    }
}

static void write_calls_for_c(const isa_architecture *architecture)
{
    write_calls(architecture, write_macros);
}

static void write_calls_for_cpp(const isa_architecture *architecture)
{
    write_calls(architecture, write_templates);
}

static void write_each_architecture(void (*write)(const isa_architecture *architecture))
{
    for (const isa_architecture *const *next = isa_architectures; *next; next++) {
        printf("#if __AICSIM_ARCH__ == %d\n", (*next)->number);
        write(*next);
        printf("#endif\n");
    }
}

int main(int argc, char **argv)
{
    const char *part = argc > 1 ? argv[1] : "c";
    printf("// Generated from the instruction table. Kernels do not include it themselves.\n// NOLINTBEGIN\n");
    if (g_str_equal(part, "enums")) {
        enums_write_header();
        write_each_architecture(enums_write_rules);
    } else if (g_str_equal(part, "intrinsics")) {
        write_each_architecture(intrinsics_write_header);
    } else if (g_str_equal(part, "c++")) {
        write_each_architecture(write_calls_for_cpp);
    } else {
        write_each_architecture(write_calls_for_c);
        write_printables();
    }
    printf("// NOLINTEND\n");
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
