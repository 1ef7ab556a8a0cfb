#include <orrery/space/bounds.h>

#include <fmt/core.h>

#include <orrery/engine/archive.h>

namespace orrery {

void Area::save(Archive& archive) const {
    archive.put("width", bounds_.width);
    archive.put("height", bounds_.height);
    archive.put("edges", bounds_.edges);
}

void Area::load(const Archive& archive) {
    const auto width = archive.get<std::uint32_t>("width");
    const auto height = archive.get<std::uint32_t>("height");
    if (width == bounds_.width && height == bounds_.height) return;
    throw ArchiveError(fmt::format("the world's size cannot change from {} by {} to {} by {}", width, height,
                                   bounds_.width, bounds_.height));
}

}  // namespace orrery
