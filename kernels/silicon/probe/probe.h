// What the probe's host step and kernel agree on.
#ifndef SILICON_PROBE_H
#define SILICON_PROBE_H

#define PROBE_NAMES "empty|copy|nd2nz|mmad|fixpipe"
enum { PROBE_EMPTY, PROBE_COPY, PROBE_ND2NZ, PROBE_MMAD, PROBE_FIXPIPE };
enum { SIDE = 128, SQUARE = SIDE * SIDE, TOKEN_PITCH = 128 };

#endif
