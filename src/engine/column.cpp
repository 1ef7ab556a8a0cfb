#include <orrery/engine/column.h>

#include <cstring>
#include <utility>

namespace orrery {

AnyColumn::AnyColumn(std::string name, ValueType type, ColumnOptions options)
    : rowBytes_(options.width * withValueType(type, [](auto value) { return sizeof value; })),
      name_(std::move(name)),
      type_(type),
      options_(std::move(options)) {}

Number AnyColumn::number(Row row, std::uint32_t index) const {
    return withValueType(type_, [&]<class T>(T value) -> Number {
        std::memcpy(&value, bytes(row) + (index * sizeof(T)), sizeof(T));
        if constexpr (std::is_floating_point_v<T>) {
            return double{value};
        } else if constexpr (std::is_signed_v<T>) {
            return std::int64_t{value};
        } else {
            return std::uint64_t{value};
        }
    });
}

}  // namespace orrery
