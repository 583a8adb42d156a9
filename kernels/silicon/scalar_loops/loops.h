// What the kernel and the host step agree on.
#ifndef SCALAR_LOOPS_H
#define SCALAR_LOOPS_H

enum { TABLE_ENTRIES = 256, UNIT_ELEMENTS = 8192 };

#endif
