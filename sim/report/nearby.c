#include "sim/report/nearby.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

// One value in so many may be an outlier, besides the largest.
enum { VALUES_PER_OUTLIER = 16, RANKS_KEPT = 2 + MAX_TILE_SIDE / VALUES_PER_OUTLIER };

// A column has to be this much smaller than its rows before that is taken for more than chance.
static const double CHANCE_FACTOR = 8;

// Equal values count once, so the filler of a masked region is one outlier.
magnitudes magnitudes_of(const double *values, int count)
{
    float largest[RANKS_KEPT] = {0}; // in descending order
    int nonzero = 0;
    for (int i = 0; i < count; i++) {
        float magnitude = fabsf((float)values[i]);
        if (magnitude == 0 || !isfinite(magnitude)) {
            continue;
        }
        nonzero++;
        for (int rank = 0; rank < RANKS_KEPT && magnitude != largest[rank]; rank++) {
            float smaller = MIN(magnitude, largest[rank]);
            largest[rank] = MAX(magnitude, largest[rank]);
            magnitude = smaller;
        }
    }
    int rank = 1 + nonzero / VALUES_PER_OUTLIER;
    while (rank > 1 && largest[rank] == 0) {
        rank--;
    }
    return (magnitudes){largest[rank], largest[0]};
}

// A row that tells no size of its own, such as one of zeros, takes that of the smallest row that does.
static void size_rows(const value_tile *tile, double *sizes)
{
    magnitudes rows[MAX_TILE_SIDE];
    double smallest = INFINITY;
    for (int row = 0; row < tile->rows; row++) {
        rows[row] = magnitudes_of(tile->values + row * tile->columns, tile->columns);
        smallest = rows[row].usual > 0 ? MIN(smallest, rows[row].usual) : smallest;
    }
    smallest = isfinite(smallest) ? smallest : 0;
    for (int row = 0; row < tile->rows; row++) {
        double borrowed = rows[row].largest > 0 ? MIN(smallest, rows[row].largest) : smallest;
        sizes[row] = rows[row].usual > 0 ? rows[row].usual : borrowed;
    }
}

static magnitudes column_over_rows(const value_tile *tile, int column, const double *row_sizes)
{
    double ratios[MAX_TILE_SIDE];
    for (int row = 0; row < tile->rows; row++) {
        ratios[row] = row_sizes[row] > 0 ? tile->values[row * tile->columns + column] / row_sizes[row] : 0;
    }
    return magnitudes_of(ratios, tile->rows);
}

static double column_factor(magnitudes column)
{
    if (column.usual == 0) {
        return 1;
    }
    return MAX(column.usual, MIN(1, CHANCE_FACTOR * column.usual));
}

void nearby_sizes(const value_tile *tile, tile_sizes *sizes)
{
    for (int i = 0; i < MAX_TILE_SIDE; i++) {
        sizes->of_row[i] = sizes->of_column[i] = 1;
    }
    bool has_long_rows = tile->columns >= FEWEST_NEIGHBOURS;
    if (has_long_rows) {
        size_rows(tile, sizes->of_row);
    }
    for (int column = 0; tile->rows >= FEWEST_NEIGHBOURS && column < tile->columns; column++) {
        magnitudes ratios = column_over_rows(tile, column, sizes->of_row);
        sizes->of_column[column] = has_long_rows ? column_factor(ratios) : ratios.usual;
    }
}
