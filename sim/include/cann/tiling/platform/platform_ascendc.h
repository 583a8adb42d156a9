// The questions that tiling code asks of a chip. Each is the query of the same name in aicsim/platform.h.
#pragma once

#include "platform/platform_infos_def.h"
#include "platform/soc_spec.h"

#include <cstdio>
#include <mutex>

// Under `aicsim exec`, the chip that the program runs on.
extern "C" __attribute__((weak)) const aicsim_platform *aicsim_program_platform(void);

namespace aicsim
{
// While aicsim calls a project's functions, the chip of that run.
inline thread_local const aicsim_platform *project_platform;
} // namespace aicsim

namespace platform_ascendc
{

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

enum class SocVersion {
    ASCEND910 = AICSIM_SOC_ASCEND910,
    ASCEND910B = AICSIM_SOC_ASCEND910B,
    ASCEND310P = AICSIM_SOC_ASCEND310P,
    ASCEND310B = AICSIM_SOC_ASCEND310B,
    ASCEND950 = AICSIM_SOC_ASCEND950,
    ASCEND910_95 = ASCEND950,
    AS31XM1 = AICSIM_SOC_AS31XM1,
    ASCEND031 = AICSIM_SOC_ASCEND031,
    ASCEND035 = AICSIM_SOC_ASCEND035,
    ASCEND310 = AICSIM_SOC_ASCEND310,
    ASCEND610 = AICSIM_SOC_ASCEND610,
    ASCEND610Lite = AICSIM_SOC_ASCEND610LITE,
    BS9SX1A = AICSIM_SOC_BS9SX1A,
    BS9SX2A = AICSIM_SOC_BS9SX2A,
    HI3796CV300CS = AICSIM_SOC_HI3796CV300CS,
    HI3796CV300ES = AICSIM_SOC_HI3796CV300ES,
    MC61AM21A = AICSIM_SOC_MC61AM21A,
    MC62 = AICSIM_SOC_MC62,
    SD3403 = AICSIM_SOC_SD3403,
    KIRINX90 = AICSIM_SOC_KIRINX90,
    KIRIN9030 = AICSIM_SOC_KIRIN9030,
    MC32DM11A = AICSIM_SOC_MC32DM11A,
    ASCEND350 = AICSIM_SOC_ASCEND350,
    // No chip answers with these two: the 910_93 parts are ASCEND910B.
    ASCEND910_93,
    ASCEND910_55,
    RESERVED_VERSION = AICSIM_SOC_RESERVED_VERSION,
};

class PlatformAscendC
{
  public:
    explicit PlatformAscendC(fe::PlatFormInfos *platformInfo)
        : info_(platformInfo ? *platformInfo : fe::PlatFormInfos())
    {
    }

    uint32_t GetCoreNum() const
    {
        return aicsim_get_core_num(Platform());
    }
    uint32_t GetCoreNumAic() const
    {
        return aicsim_get_core_num_aic(Platform());
    }
    uint32_t GetCoreNumAiv() const
    {
        return aicsim_get_core_num_aiv(Platform());
    }
    uint32_t GetCoreNumVector() const
    {
        return aicsim_get_core_num_vector(Platform());
    }
    uint32_t GetVecRegLen() const
    {
        return aicsim_get_vec_reg_len(Platform());
    }
    uint32_t GetLibApiWorkSpaceSize() const
    {
        return aicsim_get_lib_api_workspace_size(Platform());
    }
    uint32_t GetResCubeGroupWorkSpaceSize() const
    {
        return aicsim_get_res_cube_group_workspace_size(Platform());
    }
    uint32_t GetResGroupBarrierWorkSpaceSize() const
    {
        return aicsim_get_res_group_barrier_workspace_size(Platform());
    }
    SocVersion GetSocVersion() const
    {
        return static_cast<SocVersion>(aicsim_get_soc_version(Platform()));
    }
    NpuArch GetCurNpuArch() const
    {
        return static_cast<NpuArch>(aicsim_get_cur_npu_arch(Platform()));
    }

    uint32_t CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const
    {
        return aicsim_calc_tsch_num_blocks(sliceNum, aicCoreNum, aivCoreNum);
    }
    uint32_t CalcTschBlockDim(uint32_t sliceNum, uint32_t aicCoreNum, uint32_t aivCoreNum) const
    {
        return CalcTschNumBlocks(sliceNum, aicCoreNum, aivCoreNum);
    }
    void GetCoreMemSize(const CoreMemType &memType, uint64_t &size) const
    {
        size = aicsim_get_core_mem_size(Platform(), static_cast<aicsim_core_mem_type>(memType));
    }
    void GetCoreMemBw(const CoreMemType &memType, uint64_t &bwSize) const
    {
        bwSize = aicsim_get_core_mem_bw(Platform(), static_cast<aicsim_core_mem_type>(memType));
    }

    // The reservation holds for this object alone.
    void ReserveLocalMemory(ReservedSize size)
    {
        info_ = fe::PlatFormInfos(aicsim_platform_copy(Platform()));
        aicsim_reserve_local_memory(Platform(), static_cast<aicsim_reserved_size>(size));
    }

    aicsim_platform *Platform() const
    {
        return info_.Platform();
    }

  private:
    fe::PlatFormInfos info_;
};

class PlatformAscendCManager
{
  public:
    // Under aicsim it is the chip of the run, whatever is named. Otherwise the first call that succeeds settles it.
    static PlatformAscendC *GetInstance(const char *customSocVersion = nullptr)
    {
        static std::unique_ptr<PlatformAscendC> instance;
        static std::mutex mutex;
        std::lock_guard<std::mutex> lock(mutex);
        if (!instance) {
            if (aicsim_platform *platform = Open(customSocVersion)) {
                fe::PlatFormInfos info(platform);
                instance = std::make_unique<PlatformAscendC>(&info);
            }
        }
        return instance.get();
    }

  private:
    static aicsim_platform *Open(const char *name)
    {
        const aicsim_platform *running = aicsim_program_platform ? aicsim_program_platform() : aicsim::project_platform;
        if (running) {
            return aicsim_platform_copy(running);
        }
        char *error = nullptr;
        aicsim_platform *platform = aicsim_platform_open(name, &error);
        if (!platform) {
            fprintf(stderr, "[ERROR] PlatformAscendCManager: %s\n", error);
            free(error);
        }
        return platform;
    }
};

} // namespace platform_ascendc
