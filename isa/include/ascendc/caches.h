// The scalar unit's data cache and the instruction cache.
#pragma once

#include "ascendc/tensor.h"

namespace AscendC
{

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <class T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_ALL>
AICSIM_CALL void DataCacheCleanAndInvalid(const GlobalTensor<T> &dst)
{
    if constexpr (dcciDst == DcciDst::CACHELINE_UB) {
        asc_dcci_entire_ub();
    } else if constexpr (entireType == CacheLine::SINGLE_CACHE_LINE) {
        asc_dcci_single(aicsim::pointer(dst));
    } else if constexpr (dcciDst == DcciDst::CACHELINE_ATOMIC) {
        asc_dcci_entire_atomic();
    } else {
        asc_dcci_entire_out();
    }
}

template <class T, CacheLine entireType, DcciDst dcciDst>
AICSIM_CALL void DataCacheCleanAndInvalid(const LocalTensor<T> &dst)
{
    if constexpr (entireType == CacheLine::SINGLE_CACHE_LINE) {
        asc_ub_dcci_single(aicsim::pointer(dst));
    } else {
        asc_dcci_entire_ub();
    }
}

template <class T> AICSIM_CALL void DataCachePreload(const GlobalTensor<uint64_t> &src, T cacheOffset)
{
    asc_datacache_preload(aicsim::pointer(src), cacheOffset);
}

// The address of the code that it would load plays no part here.
AICSIM_CALL void ICachePreLoad(int64_t preFetchLen)
{
    asc_icache_preload((const void *)nullptr, preFetchLen);
}

AICSIM_CALL int64_t GetICachePreloadStatus()
{
    return asc_get_icache_preload_status();
}

template <class T> AICSIM_CALL T ReadGmByPassDCache(T *addr)
{
    static_assert(Std::is_integral_v<T>, "ReadGmByPassDCache takes integers of 8 to 64 bits");
    return (T)ld_dev((std::make_unsigned_t<T> *)addr, 0);
}

template <class T> AICSIM_CALL void WriteGmByPassDCache(T *addr, T value)
{
    static_assert(Std::is_integral_v<T>, "WriteGmByPassDCache takes integers of 8 to 64 bits");
    st_dev((std::make_unsigned_t<T>)value, (std::make_unsigned_t<T> *)addr, 0);
}

} // namespace AscendC

// A library may define the runtime's variable of this type itself. Nothing reads it here.
struct OpSystemRunCfg {
    uint64_t l2Cacheoffset;
};
