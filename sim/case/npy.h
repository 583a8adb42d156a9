// NumPy's .npy format. Nothing here touches a file.
#pragma once

#include "aicsim/tiling.h"

#include <glib.h>

enum { NPY_MAX_RANK = 32 };

typedef struct {
    char kind; // 'f', 'i', 'u', 'b' for bool, or 'V' for two raw bytes, as bfloat16 arrays are saved
    size_t element_bytes;
    bool big_endian, fortran_order;
    int rank;
    int64_t shape[NPY_MAX_RANK];
    uint64_t element_count;
    const uint8_t *data; // within the parsed bytes
} npy_array;

bool npy_has_magic(const void *bytes, size_t size_bytes);
// Reads the header of any version, and checks that exactly the data it promises follows.
bool npy_parse(const void *bytes, size_t size_bytes, npy_array *array, char **error);
// Whether the elements are already of that type, but for their byte order.
bool npy_has_type(const npy_array *array, aicsim_dtype dtype);
// Refuses elements that have two readings as `dtype`.
bool npy_check_type(const npy_array *array, aicsim_dtype dtype, char **error);
// Writes the elements in row-major order. Fails at the first one that `dtype` cannot hold exactly.
bool npy_convert(const npy_array *array, aicsim_dtype dtype, void *elements, char **error);
// The same, as doubles. `dtype` tells only whether 16-bit words are bfloat16.
void npy_to_doubles(const npy_array *array, aicsim_dtype dtype, double *values);

// What precedes the row-major elements in a file. bfloat16 is written as uint16.
GBytes *npy_header(aicsim_dtype dtype, const int64_t *shape, int rank);
// The same for any type of an npy_array, with a length that is a multiple of `alignment_bytes`.
GBytes *npy_padded_header(char kind, size_t element_bytes, const int64_t *shape, int rank, size_t alignment_bytes);
