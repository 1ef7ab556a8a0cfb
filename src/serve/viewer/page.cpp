#include "serve/viewer/page.h"

#include <map>

namespace orrery::viewer {

http::Response pageFile(std::string_view name) {
    static const std::map<std::string_view, std::string_view> kFiles{
#include <viewer_files.inc>
    };
    const auto found = kFiles.find(name.empty() ? "index.html" : name);
    if (found == kFiles.end()) return http::notFound();
    return {200, std::string(found->second), http::contentTypeOf(found->first)};
}

}  // namespace orrery::viewer
