#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include <orrery/engine/column.h>
#include <orrery/engine/peers.h>

namespace orrery {

/// State that cannot be saved, or a snapshot that is damaged or does not fit the model. The message names the cause.
class ArchiveError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

/// A std::vector, std::array, std::span or std::string of numbers.
template <class T>
concept Scalars = std::ranges::contiguous_range<T> && Scalar<std::ranges::range_value_t<T>> && !std::is_array_v<T>;

/// Saved state: named values and named groups of more. A value is a number, a text or an array of numbers, and is read
/// back as the type that it was put as.
///
///     void save(Archive& archive) const override { archive.put("rain", rain_); }
///     void load(const Archive& archive) override { archive.get("rain", rain_); }
///
/// Calls throw ArchiveError, with the value's path, for a name that is put twice, is missing, or has another type.
class Archive {
public:
    Archive() = default;
    Archive(Archive&&) noexcept = default;
    Archive& operator=(Archive&&) noexcept = default;
    ~Archive() = default;

    template <Scalar T>
    void put(std::string_view name, T value) {
        put(name, std::span<const T>(&value, 1));
    }
    template <Scalars T>
    void put(std::string_view name, const T& values) {
        putBytes(name, typeFor<std::ranges::range_value_t<T>>(), std::as_bytes(std::span(values)));
    }
    void put(std::string_view name, const char* text) { put(name, std::string_view(text)); }

    /// Like put(), without the copy: the values must stay as they are while the archive is in use.
    template <Scalar T>
    void lend(std::string_view name, std::span<const T> values) {
        lendBytes(name, typeFor<T>(), std::as_bytes(values));
    }

    /// A std::vector or std::string is resized; anything else must have the size that was saved.
    template <class T>
        requires Scalar<T> || Scalars<T>
    void get(std::string_view name, T& value) const {
        if constexpr (Scalar<T>) {
            fill(name, std::span<T>(&value, 1));
        } else {
            if constexpr (requires { value.resize(0); }) {
                value.resize(count(name, typeFor<std::ranges::range_value_t<T>>()));
            }
            fill(name, std::span<std::ranges::range_value_t<T>>(value));
        }
    }
    template <class T>
    [[nodiscard]] T get(std::string_view name) const {
        T value{};
        get(name, value);
        return value;
    }
    template <Scalar T>
    void fill(std::string_view name, std::span<T> values) const {
        fillBytes(name, typeFor<T>(), std::as_writable_bytes(values));
    }

    /// Makes a group, which stays where it is as long as this archive lasts.
    Archive& addGroup(std::string_view name);
    [[nodiscard]] const Archive& group(std::string_view name) const;

    void eraseGroup(const std::string& name) { groups_.erase(name); }

    /// Makes the archive independent of what was lent to it.
    void copyWhatIsLent();

    [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }
    [[nodiscard]] bool hasGroup(std::string_view name) const { return groups_.contains(name); }
    [[nodiscard]] bool empty() const { return values_.empty() && groups_.empty(); }
    /// Both in alphabetical order.
    [[nodiscard]] std::vector<std::string> names() const;
    [[nodiscard]] std::vector<std::string> groupNames() const;

    [[nodiscard]] ValueType type(std::string_view name) const { return value(name).type; }
    /// How many numbers a value has, which must be of this type.
    [[nodiscard]] std::size_t count(std::string_view name, ValueType type) const;

    /// The same for values whose type is known only at run time.
    void putBytes(std::string_view name, ValueType type, std::span<const std::byte> bytes);
    void lendBytes(std::string_view name, ValueType type, std::span<const std::byte> bytes);
    void fillBytes(std::string_view name, ValueType type, std::span<std::byte> bytes) const;

    /// For a value of which each rank has a share. It is all the shares, in the order of the ranks; they stay where
    /// they are, so every rank must lend, read and write it.
    void lendShare(std::string_view name, ValueType type, std::span<const std::byte> bytes, const Peers& peers);
    /// The same for a share that the archive takes over.
    template <Scalar T>
    void putShare(std::string_view name, std::vector<T> values, const Peers& peers) {
        const auto share = std::make_shared<const std::vector<T>>(std::move(values));
        shares_.push_back(share);
        lendShare(name, typeFor<T>(), std::as_bytes(std::span(*share)), peers);
    }
    /// Reads some of any value, from its byte `first` on.
    void fillShare(std::string_view name, ValueType type, std::size_t first, std::span<std::byte> bytes) const;

    /// Of all names and values; 0 for an empty archive.
    [[nodiscard]] std::uint64_t digest() const;

    /// Throws ArchiveError with this group's path: for a load() that finds what it cannot accept.
    [[noreturn]] void refuse(std::string_view problem) const;

private:
    friend class ArchiveDirectory;

    /// Its bytes are lent, or must be fetched from a file or the ranks, or else are its own.
    struct Value {
        ValueType type = ValueType::U8;
        std::size_t size = 0;  ///< In bytes.
        std::string own = {};
        const std::byte* lent = nullptr;
        std::function<void(std::size_t first, std::span<std::byte>)> fetch = {};
        std::optional<std::span<const std::byte>> share = {};  ///< This rank's.

        /// `room` is used only for a value that must be fetched.
        [[nodiscard]] std::span<const std::byte> bytes(std::vector<std::byte>& room) const;
    };

    /// Whether `char` has a sign depends on the machine.
    template <class T>
    static constexpr ValueType typeFor() {
        return std::same_as<T, char> ? ValueType::U8 : valueTypeOf<T>();
    }

    void add(std::string_view name, Value value);
    [[nodiscard]] const Value& value(std::string_view name) const;

    std::string path_;
    std::map<std::string, Value, std::less<>> values_;
    std::map<std::string, std::unique_ptr<Archive>, std::less<>> groups_;
    std::vector<std::shared_ptr<const void>> shares_;  ///< Those that it has taken over.
};

[[nodiscard]] inline std::size_t sizeOf(ValueType type) {
    return withValueType(type, [](auto value) { return sizeof value; });
}

}  // namespace orrery
