// The variants of repeats.c.
#pragma once

enum { SOUND, LATE_RACE, LATE_UNDEFINED, LATER_BLOCK_UNDEFINED, RACE_WITH_AN_OLD_TILE };
