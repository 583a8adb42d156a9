// The kinds of scalar work that a chip's profile has a price for.
#ifndef AICSIM_SCALAR_WORK_H
#define AICSIM_SCALAR_WORK_H

// Counted in the kernel's own code, once it is optimised.
typedef enum {
    AICSIM_OPERATION_INTEGER,  // adding, comparing, logic, shifts and indexing
    AICSIM_OPERATION_MULTIPLY, // and dividing by a constant
    AICSIM_OPERATION_DIVIDE,
    AICSIM_OPERATION_FLOAT,
    AICSIM_OPERATION_FLOAT_DIVIDE, // and the square root
    AICSIM_OPERATION_CONVERT,
    AICSIM_OPERATION_MEMORY, // every load and store. One of UB or GM is also an instruction, which costs more
    AICSIM_OPERATION_BRANCH, // and calls that were not inlined
    AICSIM_OPERATION_COUNT,
} aicsim_operation;

// What the vendor's C++ does. Our code for it is not theirs, so a step has one price.
typedef enum {
    AICSIM_NO_STEP,
    AICSIM_TENSOR_CALL,
    AICSIM_QUEUE_CALL,
    AICSIM_MATMUL_START,     // once on each core
    AICSIM_MATMUL_BLOCK,     // each base block of C
    AICSIM_MATMUL_NORM_STEP, // each step along K
    AICSIM_MATMUL_MDL_STEP,
    AICSIM_MATMUL_PANEL, // each load into L1 of the MDL schedule
    AICSIM_MATMUL_POST,  // a vector core writes a message
    AICSIM_MATMUL_SERVE, // the cube core fetches one
    AICSIM_STEP_COUNT,
} aicsim_step;

#endif
