// Named arrays in memory that is shared with a worker: a run's inputs, its expected outputs, or its outputs.
#ifndef AICSIM_ARRAYS_H
#define AICSIM_ARRAYS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    void *data;
    const char *dtype; // NumPy's name: bool, int8 to int64, uint8 to uint64, float16 to float64, or bfloat16
    int rank;
    const int64_t *shape;
    const int64_t *strides_bytes; // or NULL for row-major order
} aicsim_array;

typedef struct aicsim_arrays aicsim_arrays;

// Copies the elements, in place of any earlier array of that name. A tensor takes them as it would a .npy file.
bool aicsim_arrays_put(aicsim_arrays *arrays, const char *name, const aicsim_array *array, char **error);

size_t aicsim_arrays_count(const aicsim_arrays *arrays);
const char *aicsim_arrays_name(const aicsim_arrays *arrays, size_t position);
// Row-major, and it lasts as long as `arrays`. NULL if there is none of that name.
const aicsim_array *aicsim_arrays_get(const aicsim_arrays *arrays, const char *name);
// Copies the elements into an array of the same type and shape.
bool aicsim_arrays_copy_out(const aicsim_arrays *arrays, const char *name, const aicsim_array *into, char **error);

#ifdef __cplusplus
}
#endif

#endif
