#include <apollo/bw/data_type.h>

#include <algorithm>
#include <array>

#include "apollo/bw/values/fit.h"
#include "apollo/bw/values/type_names.h"

namespace apollo::bw {

const TypeRef& DataType::plain(TypeKind kind) {
    static const auto kPlainTypes = [] {
        std::array<TypeRef, kTypeNames.size()> types;
        for (std::size_t each = 0; each < types.size(); ++each) {
            types[each] = std::make_shared<DataType>(DataType{.kind = static_cast<TypeKind>(each)});
        }
        return types;
    }();
    return kPlainTypes.at(static_cast<std::size_t>(kind));
}

bool DataType::contains(TypeKind wanted) const {
    return kind == wanted || (element && element->contains(wanted)) ||
           std::ranges::any_of(fields, [&](const Field& field) { return field.type->contains(wanted); });
}

std::string DataType::name() const {
    std::string own(kTypeNames[static_cast<std::size_t>(kind)]);
    if (!isSequence()) return own;
    return own + " of " + (size == 0 ? "" : std::to_string(size) + " ") + element->name();
}

Value DataType::defaultValue() const {
    if (statedDefault) return *statedDefault;
    if (isNumber()) return checked(0);
    if (isVector()) return checked(List(floatCount(), 0));
    switch (kind) {
        case TypeKind::Array: return List(size, size == 0 ? Value() : element->defaultValue());
        case TypeKind::Tuple: return Value::tuple(List(size, size == 0 ? Value() : element->defaultValue()));
        case TypeKind::FixedDict: {
            if (allowNone) return {};
            Dict entries;
            for (const Field& field : fields) entries.emplace_back(field.name, field.type->defaultValue());
            return entries;
        }
        case TypeKind::PyDict: return Dict();
        case TypeKind::PyList: return List();
        case TypeKind::PyTuple: return Value::tuple({});
        case TypeKind::Python:
        case TypeKind::Mailbox: return {};
        default: return stringOf(kind, "");
    }
}

Value DataType::checked(const Value& value) const { return checkedAtDepth(*this, value, 0); }

}  // namespace apollo::bw
