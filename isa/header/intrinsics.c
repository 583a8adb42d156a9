#include "isa/header/intrinsics.h"

#include "isa/header/overloads.h"

#include <stdio.h>

// In C++ they are templates, so that a kernel's own function of the same name and parameters is preferred.
static const char opening[] =
    "#if defined(__clang__) && !defined(AICSIM_INTRINSIC)\n"
    "#ifdef __cplusplus\n"
    "#define AICSIM_INTRINSIC template<class=void>__attribute__((always_inline))inline\n"
    "#else\n"
    "#define AICSIM_INTRINSIC __attribute__((overloadable,always_inline))static inline\n"
    "#endif\n"
    "#define __cce_scalar\n" // the vendor's namespace for all that follows, which here is the global one
    "typedef enum{inc,dec}addr_cal_mode_t;\n"
    "typedef enum{PAD_NONE,PAD_MODE1,PAD_MODE2,PAD_MODE3,PAD_MODE4,PAD_MODE5,PAD_MODE6,PAD_MODE7,PAD_MODE8}pad_t;\n"
    "typedef enum{L1,L0A,L0B,L0C,UB,BT}mem_t;\n"
    "typedef enum{SINGLE_CACHE_LINE,ENTIRE_DATA_CACHE}cache_line_t;\n"
    "typedef enum{CACHELINE_ALL,CACHELINE_UB,CACHELINE_OUT,CACHELINE_ATOMIC}dcci_dst_t;\n"
    "typedef enum{ATOMIC_NONE,ATOMIC_F32,ATOMIC_F16,ATOMIC_S16,ATOMIC_S32,ATOMIC_S8,ATOMIC_BF16}atomic_type_t;\n"
    "typedef enum{ATOMIC_SUM}atomic_op_t;\n"
    "typedef enum{L128,H128}vpart_t;\n";

// A field of 64 bits takes any integer, even where it has enumerators.
static bool has_own_type(const isa_parameter *field)
{
    return field->c_type && field->field_bits < 64;
}

static void write_field_type(const isa_parameter *field)
{
    if (has_own_type(field)) {
        printf("%s", field->c_type);
    } else {
        printf("%sint%u_t", field->min < 0 ? "" : "u", parameter_type_bits(field));
    }
}

static void write_parameter(const overload *choice, int position)
{
    const isa_parameter *parameter = &choice->form->parameters[position];
    isa_type type = overload_parameter_type(choice, position);
    const char *type_name = isa_type_name(type);
    switch (parameter->kind) {
    case ISA_POINTER:
        printf("%svolatile %s*", parameter->writes ? "" : "const ", type == ISA_INT4 ? "void" : type_name);
        break;
    case ISA_HOST_POINTER:
        printf(parameter_is_generic(parameter) ? "%s*const*" : "const volatile %s*", type_name);
        break;
    case ISA_OFFSET:
        printf("uint32_t");
        break;
    case ISA_VALUE:
        printf("%s", type_name);
        break;
    default:
        write_field_type(parameter);
    }
    printf(" a%d", position);
}

static void write_word(const overload *choice, int position)
{
    if (choice->form->parameters[position].kind == ISA_VALUE) {
        printf(",(uint64_t)__builtin_bit_cast(uint%u_t,a%d)", isa_type_bits(overload_parameter_type(choice, position)),
               position);
    } else {
        printf(",(uint64_t)a%d", position);
    }
}

static void write_overload(const overload *choice)
{
    const isa_form *form = choice->form;
    int count = isa_parameter_count(form);
    const char *returned = form->returned_pointer ? form->returned_pointer : isa_type_name(form->returns);
    printf("AICSIM_INTRINSIC %s %s(%s", returned, form->name, count ? "" : "void");
    for (int i = 0; i < count; i++) {
        printf("%s", i ? "," : "");
        write_parameter(choice, i);
    }
    printf("){");
    // Naming an enumeration keeps it declared.
    for (const isa_parameter *field = form->parameters; field < form->parameters + count; field++) {
        if (field->c_type && !has_own_type(field)) {
            printf("(void)sizeof(%s);", field->c_type);
        }
    }
    if (form->returns == ISA_HALF) {
        printf("return __builtin_bit_cast(half,(uint16_t)");
    } else {
        printf("%s(%s)(", form->returns == ISA_VOID ? "" : "return ", returned);
    }
    printf("aicsim_call(%u", isa_call_code_join((isa_call_code){choice->form_number, choice->types, false}));
    for (int i = 0; i < count; i++) {
        write_word(choice, i);
    }
    printf("));}\n");
}

// The vendor's compiler takes an enumerator of the kernel's own `enum class` for an integer field.
static void write_scoped_overload(const char *name)
{
    printf("#ifdef __cplusplus\n"
           "template<class...A,aicsim::if_any_scoped<A...> =0>__attribute__((always_inline))inline auto %s(A...a)"
           "{return %s(aicsim::unscoped(a)...);}\n"
           "#endif\n",
           name, name);
}

void intrinsics_write_header(const isa_architecture *architecture)
{
    printf("%s", opening);
    g_autoptr(GArray) names = overloads_by_name(architecture, true);
    for (guint i = 0; i < names->len; i++) {
        const call_name *name = &g_array_index(names, call_name, i);
        // A tuning parameter may have the name.
        printf("#ifndef %s\n", name->name);
        g_autoptr(GPtrArray) overloads = overloads_of(name);
        for (guint choice = 0; choice < overloads->len; choice++) {
            write_overload(overloads->pdata[choice]);
        }
        write_scoped_overload(name->name);
        printf("#endif\n");
    }
    printf("#endif\n");
}
