#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include <orrery/engine/agents.h>
#include <orrery/engine/column.h>
#include <orrery/engine/vec2.h>

namespace orrery {

/// How a property's type lies in a column: as so many numbers side by side.
template <class T>
struct PropertyLayout {
    using Value = T;
    static constexpr std::uint32_t kWidth = 1;
};

template <>
struct PropertyLayout<Vec2> {
    using Value = double;
    static constexpr std::uint32_t kWidth = 2;
};

template <class T, std::size_t Size>
struct PropertyLayout<std::array<T, Size>> {
    using Value = typename PropertyLayout<T>::Value;
    static constexpr std::uint32_t kWidth = Size * PropertyLayout<T>::kWidth;
};

/// What values of a property add up to: 64 bits for any number, so that a sum of small ones does not overflow.
template <class T>
using SumOf =
    std::conditional_t<std::is_integral_v<T>, std::conditional_t<std::is_same_v<T, std::uint64_t>, T, std::int64_t>,
                       std::conditional_t<std::is_floating_point_v<T>, double, T>>;

struct ColumnTotals;

/// Whether a run records a property's mean, as KIND.PROPERTY.
enum class Record : std::uint8_t { Nothing, Mean };

/// A column of a kind's table. It keeps the column's address and the kind's stamps at hand, so that reaching a value
/// takes one comparison and one load.
class AnyProperty {
public:
    /// Throws std::invalid_argument if the kind has a property of that name.
    AnyProperty(Agents& kind, std::string name, ValueType type, ColumnOptions options);
    AnyProperty(const AnyProperty&) = delete;
    AnyProperty& operator=(const AnyProperty&) = delete;
    ~AnyProperty();

    [[nodiscard]] const Agents& kind() const { return *kind_; }
    [[nodiscard]] const AnyColumn& column() const { return *kind_->table_->columns()[number_]; }
    [[nodiscard]] Row rowToRead(ConstAgent agent) const { return rowUnder(stamp_, agent); }

protected:
    [[nodiscard]] Row rowToChange(Agent agent) const { return rowUnder(stampToChange_, agent); }
    [[nodiscard]] std::byte* valueBytes() const { return values_; }
    [[nodiscard]] std::byte* draftBytes() const { return kind_->drafts_[number_].data(); }

    [[nodiscard]] Number sumOf(std::uint32_t index) const;
    [[nodiscard]] double meanOfAll() const;
    [[nodiscard]] Number extreme(bool greatest) const;

    template <class T>
    [[nodiscard]] static T as(const Number& number) {
        return std::visit([](auto value) { return static_cast<T>(value); }, number);
    }

private:
    friend class Agents;

    [[nodiscard]] ColumnTotals totals() const;

    [[nodiscard]] Row rowUnder(Stamp stamp, ConstAgent agent) const {
        if (agent.stamp() != stamp) [[unlikely]]
            kind_->refuse(agent);
        return agent.row();
    }

    void update();

    std::byte* values_ = nullptr;
    Stamp stamp_{};
    Stamp stampToChange_{};
    Agents* kind_;
    std::size_t number_;
};

/// One thing that every agent of a kind has: `energy[agent] -= 1`. T is a number, bool, enum or Vec2, or a std::array
/// of those. A reference to a value is like one into a vector: see Agents::kBirthRoom.
template <class T>
class Property : public AnyProperty {
public:
    Property(Agents& kind, std::string name, Record record = Record::Nothing)
        : AnyProperty(kind, std::move(name), valueTypeOf<typename PropertyLayout<T>::Value>(),
                      {.width = PropertyLayout<T>::kWidth, .averaged = record == Record::Mean}) {}
    /// With the names that pictures give to the values 0, 1, ...
    Property(Agents& kind, std::string name, std::vector<std::string> labels)
        : AnyProperty(kind, std::move(name), valueTypeOf<T>(), {.labels = std::move(labels)}) {}

    T& operator[](Agent agent) { return values()[rowToChange(agent)]; }
    const T& operator[](ConstAgent agent) const { return values()[rowToRead(agent)]; }
    T& operator[](Turn& turn) { return drafts()[rowToRead(turn)]; }

    /// These three are over the living; 0 if there are none.
    [[nodiscard]] double mean() const
        requires std::is_arithmetic_v<T>
    {
        return meanOfAll();
    }
    [[nodiscard]] T min() const
        requires std::is_arithmetic_v<T>
    {
        return as<T>(extreme(false));
    }
    [[nodiscard]] T max() const
        requires std::is_arithmetic_v<T>
    {
        return as<T>(extreme(true));
    }

    /// Over the living.
    [[nodiscard]] SumOf<T> sum() const {
        if constexpr (std::is_same_v<T, Vec2>) {
            return {as<double>(sumOf(0)), as<double>(sumOf(1))};
        } else {
            return as<SumOf<T>>(sumOf(0));
        }
    }

    /// For spaces, and other code that works on rows.
    [[nodiscard]] T* values() const { return reinterpret_cast<T*>(valueBytes()); }
    [[nodiscard]] T* drafts() const { return reinterpret_cast<T*>(draftBytes()); }
};

}  // namespace orrery
