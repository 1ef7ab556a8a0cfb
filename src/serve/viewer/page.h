#pragma once

#include <string_view>

#include "serve/http/message.h"

namespace orrery::viewer {

/// One of the page's files, which are part of the program. The empty name is the page itself.
[[nodiscard]] http::Response pageFile(std::string_view name);

}  // namespace orrery::viewer
