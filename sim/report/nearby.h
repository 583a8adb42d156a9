// The size of the expected values near each element, which the default tolerance follows. A sum whose terms cancel is
// small, but its rounding error is like that of its neighbours.
#pragma once

// An output is seen as a matrix, and cut into tiles of TILE_SIDE. The last tile of an axis takes the remainder too.
enum { TILE_SIDE = 32, MAX_TILE_SIDE = 2 * TILE_SIDE - 1, FEWEST_NEIGHBOURS = 8 };

typedef struct {
    int rows, columns;
    double values[MAX_TILE_SIDE * MAX_TILE_SIDE]; // row by row, with no gaps
} value_tile;

// The size near an element is the product of the factors of its row and its column.
typedef struct {
    double of_row[MAX_TILE_SIDE], of_column[MAX_TILE_SIDE];
} tile_sizes;

void nearby_sizes(const value_tile *tile, tile_sizes *sizes);

typedef struct {
    double usual;   // a large magnitude that is no outlier; 0 if there are not two to choose from
    double largest; // 0 if all are zero or not finite
} magnitudes;

// Of at most MAX_TILE_SIDE values.
magnitudes magnitudes_of(const double *values, int count);
