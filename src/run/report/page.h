#pragma once

#include <string>
#include <string_view>

namespace orrery {

/// Every name and value from a user passes through here.
[[nodiscard]] std::string escaped(std::string_view text);

/// A headline figure. All three are HTML.
[[nodiscard]] std::string tile(const std::string& label, const std::string& value, const std::string& note);

struct PageParts {
    std::string name;  ///< Text, like the subtitle; the rest is HTML.
    std::string subtitle;
    std::string tiles;
    std::string figures;
    std::string details;
    std::string footer;
};

/// One page of HTML that needs no other file and runs no script.
[[nodiscard]] std::string page(const PageParts& parts);

}  // namespace orrery
