// What the host step and the kernel agree on.
#ifndef SILICON_VECTOR_LOOPS_H
#define SILICON_VECTOR_LOOPS_H

#define LOOP_NAMES "add|mul|max|exp|copy_through|store"
enum { LOOP_ADD, LOOP_MUL, LOOP_MAX, LOOP_EXP, LOOP_COPY_THROUGH, LOOP_STORE };
enum { CHAIN_BYTES = 1024 };

#endif
