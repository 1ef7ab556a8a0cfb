#pragma once

#include <string>
#include <string_view>

#include <apollo/bw/value.h>

/// The text of defaults. Both throw GameError.
namespace apollo::bw {

/// A Python literal: None, True, False, a number, a string, or a list, tuple or dict of them. Nothing is evaluated.
[[nodiscard]] Value parseLiteral(std::string_view text);

[[nodiscard]] std::string fromBase64(std::string_view text);

}  // namespace apollo::bw
