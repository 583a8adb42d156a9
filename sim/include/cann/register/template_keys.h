// The template parameters that each operator has declared.
#pragma once

#include "graph/types.h"
#include "log/log_lines.h"

namespace aicsim
{

struct TemplateParameter {
    const char *name;
    aicsim_template_kind kind;
    unsigned bits;
    std::vector<int64_t> values;
};

using TemplateList = std::vector<TemplateParameter>;

struct TemplateKeys {
    TemplateList declared;
    std::vector<TemplateList> selections;
};

inline std::map<std::string, TemplateKeys> &registered_template_keys()
{
    static std::map<std::string, TemplateKeys> keys;
    return keys;
}

inline TemplateKeys &declare_template(const char *type, const TemplateList &declared)
{
    return registered_template_keys()[type] = {declared, {}};
}

inline bool select_templates(TemplateKeys &keys, const std::vector<TemplateList> &selections)
{
    keys.selections = selections;
    return true;
}

// It points into the list.
inline std::vector<aicsim_template_parameter> describe_template(const TemplateList &list)
{
    std::vector<aicsim_template_parameter> described;
    for (const TemplateParameter &each : list) {
        described.push_back({each.name, each.kind, each.bits, {each.values.size(), each.values.data()}});
    }
    return described;
}

template <class... Values> uint64_t template_key(const TemplateKeys &keys, Values... given)
{
    const uint64_t values[] = {static_cast<uint64_t>(given)...};
    std::vector<aicsim_template_parameter> parameters = describe_template(keys.declared);
    aicsim_template_list declared{parameters.size(), parameters.data()};
    uint64_t key = UINT64_MAX;
    char *error = nullptr;
    if (!aicsim_template_key(&declared, values, sizeof...(given), &key, &error)) {
        AICSIM_LOG(ERROR, "GET_TPL_TILING_KEY", "%s", error);
        free(error);
    }
    return key;
}

} // namespace aicsim
