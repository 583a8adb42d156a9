// Packed overloads whose words the vendor does not describe. Libraries name them, so they must compile.
#include "isa/system/system.h"

static bool refuse(isa_instruction *instruction, isa_call *call)
{
    (void)instruction;
    return isa_refuse(call, ISA_UNSUPPORTED,
                      "the vendor does not publish how this overload packs its fields; pass them one by one");
}

#define POINTERS ISA_ADDRESS("dst"), ISA_ADDRESS("src")
#define WORD ISA_UINT("config", 64)

static const isa_parameter two[] = {POINTERS, WORD, ISA_END};
static const isa_parameter two_words[] = {POINTERS, WORD, WORD, ISA_END};
static const isa_parameter three_words[] = {POINTERS, WORD, WORD, WORD, ISA_END};
static const isa_parameter bias[] = {ISA_UINT("dst", 64), ISA_ADDRESS("src"), WORD, ISA_END};
static const isa_parameter three[] = {POINTERS, ISA_ADDRESS("src1"), WORD, ISA_END};
static const isa_parameter three_and_flag[] = {POINTERS, ISA_ADDRESS("src1"), WORD, ISA_BOOL("h"), ISA_END};
static const isa_parameter compared[] = {POINTERS, ISA_NUMBER("value", ISA_FLOAT), WORD, ISA_END};

#define PACKED(name_, parameters_) SYSTEM_CALL(name_, "PACKED", ISA_ANY_CORE, parameters_, .decode = refuse)

static const isa_form forms[] = {
    PACKED("copy_cbuf_to_fbuf", two),
    PACKED("copy_cbuf_to_gm", two),
    PACKED("copy_matrix_cbuf_to_cc", two),
    PACKED("load_cbuf_to_cb_sp", two),
    PACKED("load_gm_to_ca", two),
    PACKED("load_gm_to_cb", two),
    PACKED("load_gm_to_cbuf", two),
    PACKED("copy_gm_to_cbuf_multi_nd2nz_b8", two_words),
    PACKED("copy_gm_to_cbuf_multi_nd2nz_b16", two_words),
    PACKED("copy_gm_to_cbuf_multi_nd2nz_b32s", two_words),
    PACKED("img2colv2_cbuf_to_ca", two_words),
    PACKED("img2colv2_cbuf_to_cb", two_words),
    PACKED("load_cbuf_to_ca", two_words),
    PACKED("load_cbuf_to_cb", two_words),
    PACKED("load_cbuf_to_ca_transpose", two_words),
    PACKED("load_cbuf_to_cb_transpose", two_words),
    PACKED("load_gm_to_ca", two_words),
    PACKED("load_gm_to_cb", two_words),
    PACKED("load_gm_to_cbuf", two_words),
    PACKED("load_cbuf_to_ca", three_words),
    PACKED("load_cbuf_to_cb", three_words),
    PACKED("load_cbuf_to_ca_s4", three_words),
    PACKED("load_cbuf_to_cb_s4", three_words),
    PACKED("copy_cbuf_to_bt", bias),
    PACKED("vaddrelu", three),
    PACKED("vsubrelu", three),
    PACKED("vmadd", three),
    PACKED("vmaddrelu", three),
    PACKED("vmla", three),
    PACKED("vmulconv_f162s8", three),
    PACKED("vsubreluconv_f162s8", three_and_flag),
    PACKED("vcmpvs_eq", compared),
};

const isa_family isa_unpublished_family = ISA_FAMILY(forms);
