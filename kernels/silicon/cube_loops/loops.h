// What the host step and the kernel agree on.
#ifndef SILICON_CUBE_LOOPS_H
#define SILICON_CUBE_LOOPS_H

#define LOOP_NAMES "load_l1|load_l0a|spill_same|serial_matmul|matmul_then_barrier"
enum { LOOP_LOAD_L1, LOOP_LOAD_L0A, LOOP_SPILL_SAME, LOOP_SERIAL_MATMUL, LOOP_MATMUL_THEN_BARRIER };
enum { K_STEPS = 32, PIECE_HALVES = 131072 };

#endif
