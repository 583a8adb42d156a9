// Scalar work of the vendor's compiled C++ that an instruction stream does not show. The library declares it, so that
// a kernel written with Matmul is timed like one written with the vendor's.
#ifndef AICSIM_LIB_SCALAR_COSTS_H
#define AICSIM_LIB_SCALAR_COSTS_H

enum {
    MATMUL_STARTUP_CYCLES = 2800, // fitted: once on each core, before its first load
    MATMUL_BLOCK_CYCLES = 300,    // assumed: each base block of C
    // Measured: the profiler's scalar time, less the issue of the calls themselves.
    MATMUL_NORM_STEP_CYCLES = 380, // each K step
    MATMUL_MDL_STEP_CYCLES = 110,
    MATMUL_MDL_PANEL_CYCLES = 250, // each load into L1
};

#endif
