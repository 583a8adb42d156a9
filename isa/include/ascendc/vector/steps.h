// For the calls that are several instructions.
#pragma once

#include "ascendc/std/utility.h"
#include "ascendc/sync.h"
#include "ascendc/vector/forms.h"

namespace aicsim::vector
{

// The repeats of one instruction in a longer run. A multiple of 4, so that even packed results stay on whole blocks.
constexpr int64_t BATCH_REPEATS = 252;

using AscendC::Std::min;

AICSIM_CALL int64_t groups_of(int64_t size, int64_t count)
{
    return (count + size - 1) / size;
}

AICSIM_CALL void barrier()
{
    asc_sync_pipe(PIPE_V);
}

AICSIM_CALL void wait_for_vector_pipe()
{
    order<AscendC::HardEvent::V_S>();
}

// What the scalar unit stored can then be used as if the vector pipe had written it.
AICSIM_CALL void publish_scalar_stores()
{
    order<AscendC::HardEvent::S_V>();
    order<AscendC::HardEvent::S_MTE3>();
}

// The end of UB, which a kernel must leave free if it uses a call that needs it.
template <class T> AICSIM_CALL T *scratch()
{
    return (T *)aicsim_buffer(AICSIM_UB, "reserved UB", AscendC::TMP_UB_OFFSET, AscendC::TMP_UB_SIZE);
}

} // namespace aicsim::vector
