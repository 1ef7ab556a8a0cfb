#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace orrery {

/// Nothing unless all of `text` is one number.
template <class T>
[[nodiscard]] std::optional<T> readNumber(std::string_view text) {
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

}  // namespace orrery
