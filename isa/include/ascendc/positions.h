// Where a tensor lies: the logical positions, and the memories behind them.
#pragma once

#include "ascendc/base.h"

namespace AscendC
{

enum class TPosition : uint8_t {
    GM,
    A1,
    A2,
    B1,
    B2,
    C1,
    C2,
    CO1,
    CO2,
    VECIN,
    VECOUT,
    VECCALC,
    LCM = VECCALC,
    SPM,
    SHM = SPM,
    TSCM,
    C2PIPE2GM,
    C2PIPE2LOCAL,
    MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

AICSIM_CALL constexpr Hardware GetPhyType(TPosition position)
{
    switch (position) {
    case TPosition::GM:
    case TPosition::CO2:
        return Hardware::GM;
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::C1:
    case TPosition::SPM:
    case TPosition::TSCM:
        return Hardware::L1;
    case TPosition::A2:
        return Hardware::L0A;
    case TPosition::B2:
        return Hardware::L0B;
    case TPosition::CO1:
        return Hardware::L0C;
    case TPosition::C2:
        return Hardware::BIAS;
    case TPosition::C2PIPE2GM:
        return Hardware::FIXBUF;
    default:
        return Hardware::UB;
    }
}

} // namespace AscendC

namespace aicsim
{

static_assert((int)AscendC::Hardware::UB == AICSIM_UB && (int)AscendC::Hardware::FIXBUF == AICSIM_FB,
              "the two enumerations number the memories alike");

AICSIM_CALL constexpr aicsim_memory memory_at(AscendC::TPosition position)
{
    return (aicsim_memory)AscendC::GetPhyType(position);
}

// Whether only the vector cores have it.
AICSIM_CALL constexpr bool is_vector_memory(AscendC::Hardware memory)
{
    return (AICSIM_VECTOR_CORE_MEMORIES & ~AICSIM_CUBE_CORE_MEMORIES) >> (int)memory & 1;
}

inline const char *name_of(AscendC::TPosition position)
{
    static const char *const names[] = {"GM",  "A1",   "A2",        "B1",           "B2",         "C1",
                                        "C2",  "CO1",  "CO2",       "VECIN",        "VECOUT",     "VECCALC",
                                        "SPM", "TSCM", "C2PIPE2GM", "C2PIPE2LOCAL", "no position"};
    return names[(int)position];
}

} // namespace aicsim
