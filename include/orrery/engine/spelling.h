#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace orrery {

/// The choice that `word` is most likely a slip for, if any is close.
[[nodiscard]] std::optional<std::string> nearestWord(std::string_view word, std::span<const std::string> choices);

/// The end of a message about an unknown word: "did you mean 'x'?", or else a list of the choices.
[[nodiscard]] std::string suggest(std::string_view word, std::span<const std::string> choices);

}  // namespace orrery
