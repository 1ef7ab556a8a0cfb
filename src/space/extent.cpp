#include <orrery/space/extent.h>

#include <fmt/core.h>

#include <stdexcept>

#include "space/area_borders.h"

namespace orrery {

Extent::Extent(Model& model, std::int64_t width, std::int64_t height, Edges edges)
    : model_(&model), bounds_{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), edges} {
    if (bounds_.width != width || bounds_.height != height || !bounds_.valid()) {
        throw std::invalid_argument(
            fmt::format("a space cannot be {} by {}: a side is 1 to {}, and the area at most {}", width, height,
                        Bounds::kMaxSide, Bounds::kMaxCells));
    }
    overWidth_ = ((1ULL << 63) / bounds_.width) + 1;
    const std::vector<Area*> areas = model.simulation().all<Area>();
    area_ = areas.empty() ? &model.simulation().add<Area>(bounds_) : areas[0];
    map_ = area_->maps().size();
    area_->maps().push_back({bounds_});
    model.scratch(*this);
    ModelRanks* spread = model.spread();
    if (spread == nullptr) return;
    if (bounds_ != area_->bounds())
        model.simulation().peers().requireAlone("a model whose spaces differ in size or edges");
    territory_ = Territory::of(model.simulation());
    borders_ = spread->land<AreaBorders>();
    if (borders_ == nullptr) borders_ = &spread->add(std::make_unique<AreaBorders>(*spread));
    own_ = &borders_->own();
}

void Extent::lookAcrossBorders(double y, double radius) const {
    if (model_->isSimultaneous()) {
        borders_->look(y, radius);
    } else {
        model_->spread()->expectSearch("a search outside a rule");
    }
}

Coord Extent::wrapIn(Coord cell) const {
    if (bounds_.edges == Edges::Wall) {
        throw std::out_of_range(
            fmt::format("cell ({}, {}) is beyond the walls of a {} by {} space", cell.x, cell.y, width(), height()));
    }
    const auto wrap = [](int value, int side) { return ((value % side) + side) % side; };
    return {wrap(cell.x, width()), wrap(cell.y, height())};
}

}  // namespace orrery
