// Template tiling keys, on the host: the macros list a kernel's template parameters, and a key packs their values.
#pragma once

#include "aicsim/template_words.h"
#include "register/template_keys.h"

#define AICSIM_TYPE_ENUMERATOR(name, number, bits) C_DT_##name = (number),
#define AICSIM_FORMAT_ENUMERATOR(name, number) C_FORMAT_##name = (number),
enum C_DataType { AICSIM_CANN_TYPES(AICSIM_TYPE_ENUMERATOR) };
enum C_Format { AICSIM_CANN_FORMATS(AICSIM_FORMAT_ENUMERATOR) };
#undef AICSIM_TYPE_ENUMERATOR
#undef AICSIM_FORMAT_ENUMERATOR

#define AICSIM_TEMPLATE(name, kind, bits, ...)                                                                         \
    ::aicsim::TemplateParameter                                                                                        \
    {                                                                                                                  \
        name, AICSIM_TEMPLATE_##kind, bits,                                                                            \
        {                                                                                                              \
            __VA_ARGS__                                                                                                \
        }                                                                                                              \
    }

#define ASCENDC_TPL_DTYPE_DECL(name, ...) AICSIM_TEMPLATE(#name, NUMBER, 8, __VA_ARGS__)
#define ASCENDC_TPL_DATATYPE_DECL(name, ...) AICSIM_TEMPLATE(#name, TYPE, 8, __VA_ARGS__)
#define ASCENDC_TPL_FORMAT_DECL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_UINT_DECL(name, bits, ...) AICSIM_TEMPLATE(#name, UINT, bits, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_DECL(name, ...) AICSIM_TEMPLATE(#name, NUMBER, 1, __VA_ARGS__)
#define ASCENDC_TPL_KERNEL_TYPE_DECL(name, ...) AICSIM_TEMPLATE(#name, KERNEL_TYPE, 8, __VA_ARGS__)

#define ASCENDC_TPL_DTYPE_SEL ASCENDC_TPL_DTYPE_DECL
#define ASCENDC_TPL_DATATYPE_SEL ASCENDC_TPL_DATATYPE_DECL
#define ASCENDC_TPL_FORMAT_SEL ASCENDC_TPL_FORMAT_DECL
#define ASCENDC_TPL_UINT_SEL(name, ...) ASCENDC_TPL_UINT_DECL(name, 0, __VA_ARGS__)
#define ASCENDC_TPL_BOOL_SEL ASCENDC_TPL_BOOL_DECL
#define ASCENDC_TPL_SHARED_KERNEL_TYPE_SEL ASCENDC_TPL_KERNEL_TYPE_DECL
#define ASCENDC_TPL_KERNEL_TYPE_SEL(type) AICSIM_TEMPLATE("", KERNEL_TYPE, 0, type)
#define ASCENDC_TPL_DETERMINISTIC_SEL(on) AICSIM_TEMPLATE("", DETERMINISTIC, 0, on)
#define ASCENDC_TPL_TILING_STRUCT_SEL(...) AICSIM_TEMPLATE(#__VA_ARGS__, STRUCT, 0)

#define ASCENDC_TPL_ARGS_DECL(type, ...)                                                                               \
    static ::aicsim::TemplateKeys &aicsim_template_keys_here = ::aicsim::declare_template(#type, {__VA_ARGS__})
#define ASCENDC_TPL_ARGS_SEL(...)                                                                                      \
    ::aicsim::TemplateList                                                                                             \
    {                                                                                                                  \
        __VA_ARGS__                                                                                                    \
    }
#define ASCENDC_TPL_SEL(...)                                                                                           \
    [[maybe_unused]] static const bool aicsim_templates_selected =                                                     \
        ::aicsim::select_templates(aicsim_template_keys_here, {__VA_ARGS__})

#define GET_TPL_TILING_KEY(...) ::aicsim::template_key(aicsim_template_keys_here, __VA_ARGS__)
#define ASCENDC_TPL_SEL_PARAM(context, ...) (context)->SetTilingKey(GET_TPL_TILING_KEY(__VA_ARGS__))
