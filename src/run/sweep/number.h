#pragma once

#include <charconv>
#include <optional>
#include <string_view>

#include <orrery/engine/hash.h>

namespace orrery {

/// Nothing unless all of `text` is one number.
template <class T>
[[nodiscard]] std::optional<T> readNumber(std::string_view text) {
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

/// A hash of `text` and all that `hash` stands for.
[[nodiscard]] inline std::uint64_t foldText(std::uint64_t hash, std::string_view text) {
    return hashBytes(hash, std::as_bytes(std::span(text)));
}

}  // namespace orrery
