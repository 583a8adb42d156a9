// The matrices that a copy or a load writes: their footprint, and whether they overlap.
#include "isa/cube/cube.h"

#include <stdlib.h>

// Whether a run lands on another of its column when it moves by `distance_bytes`.
static bool meets_a_row(cube_grid grid, int64_t distance_bytes)
{
    distance_bytes = llabs(distance_bytes);
    int64_t below = grid.rows > 1 ? distance_bytes / grid.row_step_bytes : 0;
    for (int64_t row = below; row <= below + 1; row++) {
        int64_t nearest = row < grid.rows ? row : grid.rows - 1;
        if (llabs(distance_bytes - nearest * grid.row_step_bytes) < grid.run_bytes) {
            return true;
        }
    }
    return false;
}

bool cube_matrices_overlap(cube_grid grid, int64_t count, int64_t step_bytes)
{
    if (grid.rows == 0 || grid.columns == 0) {
        return false;
    }
    int64_t extent_bytes =
        (grid.rows - 1) * grid.row_step_bytes + (grid.columns - 1) * grid.column_step_bytes + grid.run_bytes;
    for (int64_t apart = 1; apart < count && apart * step_bytes < extent_bytes; apart++) {
        for (int64_t columns = 1 - grid.columns; columns < grid.columns; columns++) {
            if (meets_a_row(grid, apart * step_bytes + columns * grid.column_step_bytes)) {
                return true;
            }
        }
    }
    return false;
}

// The shorter step goes innermost, where it may fold into the run.
void cube_add_target_matrices(isa_footprint *boxes, cube_grid grid, uint32_t count, uint64_t step_bytes)
{
    if (grid.row_step_bytes > grid.column_step_bytes) {
        grid = (cube_grid){grid.run_bytes, grid.columns, grid.column_step_bytes, grid.rows, grid.row_step_bytes};
    }
    isa_footprint_add(boxes, (isa_box){.operand = CUBE_TARGET,
                                       .write = true,
                                       .run_bytes = grid.run_bytes,
                                       .count = {grid.rows, grid.columns, count},
                                       .stride_bytes = {grid.row_step_bytes, grid.column_step_bytes, step_bytes}});
}
