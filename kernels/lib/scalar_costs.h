// Scalar work of the vendor's compiled C++ that an instruction stream does not show. The library declares it, so that
// a kernel written with TQue or Matmul is timed like one written with the vendor's.
#ifndef AICSIM_LIB_SCALAR_COSTS_H
#define AICSIM_LIB_SCALAR_COSTS_H

enum {
    TQUE_HANDOVER_CYCLES = 100,   // assumed: one tensor through AllocTensor, EnQue, DeQue and FreeTensor
    MATMUL_STARTUP_CYCLES = 5200, // fitted: about 2.9 us pass before the first load
    MATMUL_K_STEP_CYCLES = 180,   // measured: 228 a K step, less the issue of the step's own calls
};

#endif
