// A chip's keys, under the vendor's name for them.
#pragma once

#include "aicsim/platform.h"

#include <cstdlib>
#include <map>
#include <memory>
#include <string>

namespace fe
{

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

// Copies share their keys.
class PlatFormInfos
{
  public:
    // With no keys, for a test to fill in.
    PlatFormInfos() : PlatFormInfos(aicsim_platform_create(""))
    {
    }
    // It takes the platform over.
    explicit PlatFormInfos(aicsim_platform *platform) : platform_(platform, aicsim_platform_destroy)
    {
    }

    bool Init()
    {
        return platform_ != nullptr;
    }

    bool GetPlatformRes(const std::string &label, const std::string &key, std::string &value) const
    {
        const char *found = aicsim_platform_key(Platform(), (label + "." + key).c_str());
        if (found) {
            value = found;
        }
        return found != nullptr;
    }

    bool GetPlatformResWithLock(const std::string &label, const std::string &key, std::string &value) const
    {
        return GetPlatformRes(label, key, value);
    }

    void SetPlatformRes(const std::string &label, const std::map<std::string, std::string> &keys)
    {
        for (const auto &[key, value] : keys) {
            aicsim_platform_set_key(Platform(), std::string(label).append(".").append(key).c_str(), value.c_str());
        }
    }

    void SetPlatformResWithLock(const std::string &label, const std::map<std::string, std::string> &keys)
    {
        SetPlatformRes(label, keys);
    }

    void SetCoreNum(uint32_t count)
    {
        core_count_ = count;
    }
    void SetCoreNumByCoreType(const std::string &type)
    {
        core_count_ = GetCoreNumByType(type);
    }
    uint32_t GetCoreNum() const
    {
        return core_count_ ? core_count_ : aicsim_get_core_num(Platform());
    }

    uint32_t GetCoreNumByType(const std::string &type) const
    {
        bool is_vector = type == "VectorCore" || type == "MIX_AIV" || type == "MIX_VECTOR_CORE";
        return is_vector ? aicsim_get_core_num_aiv(Platform()) : aicsim_get_core_num_aic(Platform());
    }

    // The physical size, where PlatformAscendC keeps some of UB and L1 back.
    void GetLocalMemSize(LocalMemType memory, uint64_t &size) const
    {
        static const char *const keys[] = {
            "AICoreSpec.l0_a_size", "AICoreSpec.l0_b_size", "AICoreSpec.l0_c_size", "AICoreSpec.l1_size",
            "SoCInfo.l2_size",      "AICoreSpec.ub_size",   "SoCInfo.memory_size",  ""};
        const char *text = aicsim_platform_key(Platform(), keys[static_cast<int>(memory)]);
        size = text ? strtoull(text, nullptr, 10) : 0;
    }

    void GetLocalMemBw(LocalMemType memory, uint64_t &bandwidth) const
    {
        bandwidth = aicsim_get_core_mem_bw(Platform(), static_cast<aicsim_core_mem_type>(memory));
    }

    aicsim_platform *Platform() const
    {
        return platform_.get();
    }

  private:
    std::shared_ptr<aicsim_platform> platform_;
    uint32_t core_count_ = 0;
};

} // namespace fe
