// Loads and stores of the scalar unit that go past its cache, straight to GM.
#include "isa/atomic.h"
#include "isa/system/system.h"

#include <string.h>

static void load(const isa_instruction *instruction, isa_call *call, uint8_t *bytes)
{
    memcpy(&call->returned, bytes, instruction->work.bytes);
}

static void store(const isa_instruction *instruction, isa_call *call, uint8_t *bytes)
{
    isa_atomic_store(instruction->atomic, bytes, (const uint8_t *)&call->arguments[0], instruction->work.bytes);
}

static bool decode(isa_instruction *instruction, isa_call *call)
{
    static const isa_behaviour loading = {.access = load};
    static const isa_behaviour storing = {.access = store};
    const isa_operand *element = &instruction->operands[0];
    unsigned size_bytes = isa_type_bits(call->source_type) / 8;
    instruction->kind = element->writes ? ISA_SCALAR_STORE : ISA_SCALAR_LOAD;
    instruction->behaviour = element->writes ? &storing : &loading;
    instruction->bypasses_cache = true;
    instruction->work.bytes = size_bytes;
    return element->address % size_bytes == 0 ||
           isa_refuse(call, ISA_BAD_ALIGNMENT, "the address is not a multiple of the element's %u bytes", size_bytes);
}

static bool decode_atomic(isa_instruction *instruction, isa_call *call)
{
    // In the order of atomic_type_t.
    static const uint8_t types[] = {ISA_VOID,  ISA_FLOAT, ISA_HALF,     ISA_INT16,
                                    ISA_INT32, ISA_INT8,  ISA_BFLOAT16, ISA_VOID};
    uint64_t config = call->registers->store_atomic_config;
    isa_type type = types[isa_bits(config, 0, 3)];
    if (isa_bits(config, 3, 2) != 0) {
        return isa_refuse(call, ISA_UNSUPPORTED, "the vendor documents no operation for it but ATOMIC_SUM");
    }
    if (type == ISA_VOID || isa_type_bits(type) != isa_type_bits(call->source_type)) {
        return isa_refuse(call, ISA_BAD_RANGE, "it adds a %s, but set_st_atomic_cfg chose %s",
                          isa_type_name(call->source_type), type == ISA_VOID ? "no type" : isa_type_name(type));
    }
    instruction->atomic = isa_atomic_mode_of(call->registers);
    instruction->atomic.op = ISA_ATOMIC_ADD;
    instruction->atomic.type = type;
    return decode(instruction, call);
}

// The vendor does not say what the offset counts, and always passes 0.
#define OFFSET {.name = "offset", .kind = ISA_FIELD, .field_bits = 16}
#define STORED ISA_NUMBER("value", ISA_SOURCE_TYPE), ISA_OUT("dst", ISA_GM, ISA_SOURCE_TYPE, 1)

static const isa_parameter loaded[] = {ISA_IN("src", ISA_GM, ISA_SOURCE_TYPE, 1), OFFSET, ISA_END};
static const isa_parameter stored[] = {STORED, OFFSET, ISA_END};
static const isa_parameter added[] = {STORED, ISA_END};

static const isa_type_pair integers[] = {
    ISA_SAME(ISA_INT8),   ISA_SAME(ISA_UINT8), ISA_SAME(ISA_INT16),  ISA_SAME(ISA_UINT16), ISA_SAME(ISA_INT32),
    ISA_SAME(ISA_UINT32), ISA_SAME(ISA_INT64), ISA_SAME(ISA_UINT64), ISA_TYPES_END,
};
static const isa_type_pair summable[] = {
    ISA_SAME(ISA_INT8), ISA_SAME(ISA_INT16),    ISA_SAME(ISA_INT32), ISA_SAME(ISA_UINT32),
    ISA_SAME(ISA_HALF), ISA_SAME(ISA_BFLOAT16), ISA_SAME(ISA_FLOAT), ISA_TYPES_END,
};

static const isa_form forms[] = {
    SYSTEM_CALL("ld_dev", "LD_DEV", ISA_ANY_CORE, loaded, .types = integers, .returns = ISA_UINT64, .decode = decode),
    SYSTEM_CALL("st_dev", "ST_DEV", ISA_ANY_CORE, stored, .types = integers, .decode = decode),
    SYSTEM_CALL("st_atomic", "ST_ATOMIC", ISA_ANY_CORE, added, .types = summable, .decode = decode_atomic),
};

const isa_family isa_uncached_family = ISA_FAMILY(forms);
