// The operands and attributes of an OpDef.
#pragma once

#include "graph/types.h"

#include <deque>

namespace ops
{

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope : uint32_t { ALL, TILING };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    template <class Number> ScalarVar(ScalarType type, Number number) : scalar_type(type), value(number)
    {
    }

    ScalarType scalar_type;
    double value;
};

class OpParamDef
{
  public:
    explicit OpParamDef(const char *name) : name_(name)
    {
    }

    OpParamDef &ParamType(Option option)
    {
        presence_ = option;
        return *this;
    }

    OpParamDef &DataType(const std::vector<ge::DataType> &types)
    {
        return List(types_, types, false);
    }
    OpParamDef &DataTypeList(const std::vector<ge::DataType> &types)
    {
        return List(types_, types, true);
    }
    OpParamDef &Format(const std::vector<ge::Format> &formats)
    {
        return List(formats_, formats, false);
    }
    OpParamDef &FormatList(const std::vector<ge::Format> &formats)
    {
        return List(formats_, formats, true);
    }

    OpParamDef &Follow(const char *paramName, FollowType what = FollowType::ALL)
    {
        for (FollowType part : {FollowType::DTYPE, FollowType::FORMAT, FollowType::SHAPE}) {
            if (what == part || what == FollowType::ALL) {
                follows_[part] = paramName;
            }
        }
        return *this;
    }

    OpParamDef &ValueDepend(Option, DependScope = DependScope::ALL)
    {
        host_reads_values_ = true;
        return *this;
    }

    OpParamDef &InitValue(uint64_t value)
    {
        return InitValue(ScalarVar(ScalarType::UINT64, value));
    }
    OpParamDef &InitValue(const ScalarVar &value)
    {
        return InitValue(std::vector<ScalarVar>(1, value));
    }

    OpParamDef &InitValue(const std::vector<ScalarVar> &values)
    {
        first_values_.clear();
        for (const ScalarVar &each : values) {
            first_values_.push_back(each.value);
        }
        return *this;
    }

    // These shape the aclnn interface, the documents or the search for a binary. A launch is the same without them.
    OpParamDef &UnknownShapeFormat(const std::vector<ge::Format> &)
    {
        return *this;
    }
    OpParamDef &DataTypeForBinQuery(const std::vector<ge::DataType> &)
    {
        return *this;
    }
    OpParamDef &FormatForBinQuery(const std::vector<ge::Format> &)
    {
        return *this;
    }
    OpParamDef &AutoContiguous()
    {
        return *this;
    }
    OpParamDef &IgnoreContiguous()
    {
        return *this;
    }
    OpParamDef &Scalar()
    {
        return *this;
    }
    OpParamDef &ScalarList()
    {
        return *this;
    }
    OpParamDef &To(ge::DataType)
    {
        return *this;
    }
    OpParamDef &To(const char *)
    {
        return *this;
    }
    OpParamDef &Version(uint32_t)
    {
        return *this;
    }
    OpParamDef &Comment(const char *)
    {
        return *this;
    }

    const std::string &Name() const
    {
        return name_;
    }

    // It points into this object.
    aicsim_operand_definition Describe() const
    {
        aicsim_operand_definition described{};
        described.name = name_.c_str();
        if (presence_ != REQUIRED) {
            described.presence = presence_ == DYNAMIC ? AICSIM_DYNAMIC : AICSIM_OPTIONAL;
        }
        described.types = {types_.codes.size(), types_.codes.data()};
        described.formats = {formats_.codes.size(), formats_.codes.data()};
        described.types_are_free = types_.is_free;
        described.formats_are_free = formats_.is_free;
        described.type_follows = Followed(FollowType::DTYPE);
        described.format_follows = Followed(FollowType::FORMAT);
        described.shape_follows = Followed(FollowType::SHAPE);
        described.host_reads_values = host_reads_values_;
        described.first_value_count = first_values_.size();
        described.first_values = first_values_.data();
        return described;
    }

  private:
    struct Choices {
        std::vector<int64_t> codes;
        bool is_free = false;
    };

    template <class Code> OpParamDef &List(Choices &choices, const std::vector<Code> &codes, bool is_free)
    {
        choices = {{codes.begin(), codes.end()}, is_free};
        return *this;
    }

    const char *Followed(FollowType part) const
    {
        auto found = follows_.find(part);
        return found == follows_.end() ? nullptr : found->second.c_str();
    }

    std::string name_;
    Option presence_ = REQUIRED;
    Choices types_, formats_;
    std::map<FollowType, std::string> follows_;
    bool host_reads_values_ = false;
    std::vector<double> first_values_;
};

class OpAttrDef
{
  public:
    explicit OpAttrDef(const char *name) : name_(name)
    {
    }

    // An attribute with a default may be left out, whatever this says.
    OpAttrDef &AttrType(Option option)
    {
        is_optional_ = option == OPTIONAL;
        return *this;
    }

    OpAttrDef &Bool()
    {
        return Typed(AICSIM_VALUE_BOOL, 0);
    }
    OpAttrDef &Int()
    {
        return Typed(AICSIM_VALUE_INT, 0);
    }
    OpAttrDef &Float()
    {
        return Typed(AICSIM_VALUE_FLOAT, 0);
    }
    OpAttrDef &String()
    {
        return Typed(AICSIM_VALUE_STRING, 0);
    }
    OpAttrDef &ListBool()
    {
        return Typed(AICSIM_VALUE_BOOL, 1);
    }
    OpAttrDef &ListInt()
    {
        return Typed(AICSIM_VALUE_INT, 1);
    }
    OpAttrDef &ListFloat()
    {
        return Typed(AICSIM_VALUE_FLOAT, 1);
    }
    OpAttrDef &ListListInt()
    {
        return Typed(AICSIM_VALUE_INT, 2);
    }

    OpAttrDef &Bool(bool value)
    {
        return Bool().Default(value);
    }
    OpAttrDef &Int(int64_t value)
    {
        return Int().Default(value);
    }
    OpAttrDef &Float(float value)
    {
        return Float().Default(value);
    }
    OpAttrDef &String(const char *value)
    {
        return String().Default(value);
    }
    OpAttrDef &ListBool(const std::vector<bool> &value)
    {
        return ListBool().Default(value);
    }
    OpAttrDef &ListInt(const std::vector<int64_t> &value)
    {
        return ListInt().Default(value);
    }
    OpAttrDef &ListFloat(const std::vector<float> &value)
    {
        return ListFloat().Default(value);
    }
    OpAttrDef &ListListInt(const std::vector<std::vector<int64_t>> &value)
    {
        return ListListInt().Default(value);
    }

    OpAttrDef &Version(uint32_t)
    {
        return *this;
    }
    OpAttrDef &Comment(const char *)
    {
        return *this;
    }

    const std::string &Name() const
    {
        return name_;
    }

    // It points into this object.
    aicsim_attribute_definition Describe() const
    {
        return {name_.c_str(), kind_, list_depth_, is_optional_ || default_.kind != AICSIM_VALUE_NULL, default_};
    }

  private:
    OpAttrDef &Typed(aicsim_value_kind kind, int list_depth)
    {
        kind_ = kind;
        list_depth_ = list_depth;
        return *this;
    }

    template <class T> OpAttrDef &Default(const T &value)
    {
        default_ = ValueOf(value);
        return *this;
    }

    template <class T> aicsim_value ValueOf(const T &given)
    {
        aicsim_value value{};
        value.kind = kind_;
        if constexpr (std::is_same_v<T, const char *>) {
            value.string = (text_ = given).c_str();
        } else if constexpr (std::is_same_v<T, float>) {
            value.number = given;
        } else if constexpr (std::is_integral_v<T>) {
            value.boolean = given;
            value.integer = given;
            value.number = given;
        } else {
            std::vector<aicsim_value> &items = lists_.emplace_back();
            for (const typename T::value_type &item : given) {
                items.push_back(ValueOf(item));
            }
            value.kind = AICSIM_VALUE_LIST;
            value.count = items.size();
            value.items = items.data();
        }
        return value;
    }

    std::string name_, text_;
    aicsim_value_kind kind_ = AICSIM_VALUE_INT;
    int list_depth_ = 0;
    bool is_optional_ = false;
    aicsim_value default_{};
    std::deque<std::vector<aicsim_value>> lists_;
};

} // namespace ops

namespace aicsim
{

// A deque, because callers keep references while they add more.
template <class Definition> Definition &find_or_add(std::deque<Definition> &definitions, const char *name)
{
    for (Definition &definition : definitions) {
        if (definition.Name() == name) {
            return definition;
        }
    }
    return definitions.emplace_back(name);
}

} // namespace aicsim
