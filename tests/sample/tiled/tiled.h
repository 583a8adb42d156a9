// What the kernel and the tests of the sampled check share.
#pragma once

enum { TILE_ROWS = 4, TILE_COLUMNS = 64, ROWS = 61 * TILE_ROWS + 3, COLUMNS = 9 * TILE_COLUMNS + 24, BLOCKS = 7 };

// How the sum reaches the output.
enum { DIRECT, THROUGH_WORKSPACE, THROUGH_SELECT, BY_ATOMICS, THROUGH_TWO_COMPARES, PAST_A_SCALAR_TEST };

enum {
    SOUND,
    WRONG_ROW_TAIL,    // only in the middle of the last rows
    WRONG_COLUMN_TAIL, // only in the middle of the last columns
    WRONG_FIRST_TILE,
    WRONG_LAST_TILE,
    WRONG_CORE,
    // These strike one inner tile.
    SKIPS_A_TERM,
    SKIPS_A_TILE,
    RACES,
    FAULT_COUNT,
};
