#include "isa/vector/rows.h"

const isa_parameter vector_no_parameters[] = {ISA_END};

const isa_parameter vector_unary_by_count[] = {UB_TARGET("dst"), UB_SOURCE("src"), COUNT_FIELD, ISA_END};
const isa_parameter vector_unary_by_repeat[] = {UB_TARGET("dst"), UB_SOURCE("src"), ONE_SOURCE_FIELDS(16), ISA_END};
const isa_parameter vector_short_unary_by_count[] = {UB_TARGET("dst"), UB_SOURCE("src"), COUNT_FIELD, ISA_END};
const isa_parameter vector_short_unary_by_repeat[] = {UB_TARGET("dst"), UB_SOURCE("src"), ONE_SOURCE_FIELDS(8),
                                                      ISA_END};
const isa_parameter vector_binary_by_count[] = {UB_TARGET("dst"), UB_SOURCE("src0"), UB_SOURCE("src1"), COUNT_FIELD,
                                                ISA_END};
const isa_parameter vector_binary_by_repeat[] = {UB_TARGET("dst"), UB_SOURCE("src0"), UB_SOURCE("src1"),
                                                 TWO_SOURCE_FIELDS, ISA_END};
const isa_parameter vector_scalar_by_count[] = {UB_TARGET("dst"), UB_SOURCE("src"),
                                                ISA_NUMBER("value", ISA_SOURCE_TYPE), COUNT_FIELD, ISA_END};
const isa_parameter vector_scalar_by_repeat[] = {UB_TARGET("dst"), UB_SOURCE("src"),
                                                 ISA_NUMBER("value", ISA_SOURCE_TYPE), ONE_SOURCE_FIELDS(16), ISA_END};

const isa_type_pair vector_real_types[] = {ISA_SAME(ISA_HALF), ISA_SAME(ISA_FLOAT), ISA_TYPES_END};
const isa_type_pair vector_integer_types[] = {ISA_SAME(ISA_INT16), ISA_SAME(ISA_UINT16), ISA_SAME(ISA_INT32),
                                              ISA_SAME(ISA_UINT32), ISA_TYPES_END};
const isa_type_pair vector_unsigned_types[] = {ISA_SAME(ISA_UINT16), ISA_SAME(ISA_UINT32), ISA_TYPES_END};
const isa_type_pair vector_16_bit_types[] = {ISA_SAME(ISA_INT16), ISA_SAME(ISA_UINT16), ISA_TYPES_END};
const isa_type_pair vector_storable_types[] = {ISA_SAME(ISA_HALF),     ISA_SAME(ISA_INT16), ISA_SAME(ISA_UINT16),
                                               ISA_SAME(ISA_BFLOAT16), ISA_SAME(ISA_FLOAT), ISA_SAME(ISA_INT32),
                                               ISA_SAME(ISA_UINT32),   ISA_TYPES_END};
