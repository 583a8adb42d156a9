// OP_ADD, which makes an OpDef known.
#pragma once

#include "register/op_def.h"
#include "register/tilingdata_base.h"

namespace aicsim
{

struct RegisteredOperator {
    std::unique_ptr<ops::OpDef> definition;
    std::map<std::string, ops::OpAICoreConfig> later_configs;
};

inline std::map<std::string, RegisteredOperator> &registered_operators()
{
    static std::map<std::string, RegisteredOperator> operators;
    return operators;
}

template <class Definition> bool register_operator(const char *type)
{
    registered_operators()[type].definition = std::make_unique<Definition>(type);
    return true;
}

inline bool register_config(const char *type, const char *soc, const ops::OpAICoreConfig &config)
{
    registered_operators()[type].later_configs[soc] = config;
    return true;
}

} // namespace aicsim

#ifdef AICSIM_PROJECT
#include "register/described_operator.h"
#endif

// A second argument names the compile info, which only the graph engine makes.
#define OP_ADD(type, ...)                                                                                              \
    [[maybe_unused]] static const bool aicsim_added_##type = ::aicsim::register_operator<type>(#type)
#define REGISTER_OP_AICORE_CONFIG(type, soc, ...)                                                                      \
    [[maybe_unused]] static const bool aicsim_configured_##type##_##soc =                                              \
        ::aicsim::register_config(#type, #soc, (__VA_ARGS__)())
