// What the tests and their kernels share. Each kernel takes one of these forms, and an array of the call's fields.
#pragma once

enum { STAGE_BYTES = 32 << 10, MOST_FIELDS = 48 };

typedef enum {
    LOAD_COUNT,
    STORE_COUNT,
    MOVE_COUNT,
    LOAD_BURSTS,
    STORE_BURSTS,
    MOVE_BURSTS,
    LOAD_ENHANCED,
    LOAD_PADDED,
    LOAD_PADDED_BY_BITS,
    LOAD_PADDED_BY_REGISTER,
    STORE_UNALIGNED,
    STORE_UNALIGNED_SHORT,
    LOAD_NZ,
    STORE_ND,
    LOAD_SLICES,
    STORE_SLICES,
    MOVE_TO_L1,
    LOAD_L0A,
} copy_form;

typedef enum {
    L1_COUNT,
    L1_BURSTS,
    L1_NZ,
    L1_FRACTALS,
    L1_FILL,
    L1_FILL_FLOATS,
    L1_PADDED,
    L1_TO_UB,
    L1_AS_ON_3510,
} l1_form;

enum { CONVOLUTION_FILTERS = 16, CONVOLUTION_CHANNELS = 16 };

typedef enum { SETS_REGISTERS, USES_SETTERS, PACKED, REPEATED } convolution_form;

typedef enum { BY_FRACTALS, BY_FLAG, BY_TRANSPOSING, BY_IMG2COL, FROM_GM } load_form;

typedef enum {
    ONCE,
    TWICE,
    TWICE_BY_OLD_FLAG,
    WITH_BIAS,
    WITH_HALF_BIAS,
    WITH_BIAS_BY_FLAG,
    WITH_BIAS_UNUSED,
    ON_TOP_OF_L1,
    ON_ZEROED_A,
    IN_HF32,
    SWAPPED,
} product_form;

typedef enum {
    TO_ND,
    TO_NZ,
    TO_L1,
    TO_ND_BY_COPY,
    TO_ND_BY_BURSTS,
    TO_NZ_BY_BURSTS,
    SCALED_TO_ND,
    SCALED_TO_NZ,
    SCALED_BY_COPY,
    TO_UB,
} output_form;

typedef struct {
    int m, k, n;
    load_form load;
    product_form product;
    output_form output;
    int relu;
} product_plan;

// The element types of A and B, and of the result.
typedef enum { HALF_TO_FLOAT, HALF_TO_HALF, FLOAT_TO_FLOAT, INT8_TO_INT32, INT8_TO_HALF, INT8_TO_INT8 } product_types;
