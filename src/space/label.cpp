#include <orrery/space/label.h>

#include <fmt/core.h>

#include <stdexcept>

#include "space/column_tallies.h"

namespace orrery {

LabelTallies::LabelTallies(GridAgents& kind, Property<std::uint8_t>& column, Neighbourhood around)
    : kind_(&kind),
      column_(&column),
      around_(around),
      wraps_(kind.grid().bounds().edges == Edges::Wrap),
      stride_(kind.grid().width() + kMaxRadius) {
    const int radius = around.radius;
    if (kind.grid().capacity() == Capacity::One && radius >= 1 && radius <= kMaxRadius) {
        readAtOnce_ = kind.model().spread() == nullptr ? kLabels : 0;
        corner_ = -(radius * stride_) - kMaxRadius;
        for (int dy = -radius; dy <= radius; ++dy) {
            for (int dx = -around.reachAt(dy); dx <= around.reachAt(dy); ++dx) shape_[radius + dy][kMaxRadius + dx] = 1;
        }
        shape_[radius][kMaxRadius] = 0;
    } else {
        columns_ = std::make_unique<ColumnTallies>(kind.grid(), around);
    }
    recount();
    kind.labels_.push_back(this);
    kind.setWatched(true);
    kind.model().scratch(*this);
}

LabelTallies::~LabelTallies() { std::erase(kind_->labels_, this); }

void LabelTallies::refuse(double label, int lowest, int highest) const {
    throw std::out_of_range(fmt::format("the label '{}' is a whole number from {} to {}, not {}",
                                        column_->column().name(), lowest, highest, label));
}

void LabelTallies::recount() {
    origins_ = {};
    planes_ = {};
    if (columns_) columns_->clear();
    for (const ConstAgent agent : *kind_) tally<1>(kind_->position(agent), (*column_)[agent]);
}

void LabelTallies::set(Agent agent, std::uint8_t label) { relabel(kind_->rowToChange(agent), label); }

void LabelTallies::relabel(Row row, std::uint8_t label) {
    const std::uint8_t last = std::exchange(column_->values()[row], label);
    if (last == label || !kind_->table().alive(row)) return;
    tally<-1>(kind_->placeOf(row), last);
    tally<1>(kind_->placeOf(row), label);
}

void LabelTallies::tallyOneByOne(Coord cell, std::uint8_t label, int change) {
    if (label >= kLabels) return;
    if (columns_) {
        columns_->add(cell, label, change);
        return;
    }
    const Grid& grid = kind_->grid();
    if (origins_[label] == nullptr) {
        const auto size = static_cast<std::size_t>(stride_ * (grid.height() + (2 * around_.radius))) + sizeof(Line);
        origins_[label] = planes_[label].reserve(size) - corner_;
    }
    grid.forEachCellWithin(cell, around_, [&](Coord other) {
        Tally& count = *tallyAt(label, other);
        if (other != cell) count = static_cast<Tally>(static_cast<int>(count) + change);
    });
}

int LabelTallies::countSlowly(Row row, std::uint8_t label) const {
    if (label < kLabels && around_.radius >= 0) {
        const Coord cell = kind_->placeOf(row);
        kind_->grid().look(cell, around_.radius);
        if (columns_) {
            const bool countsItself = kind_->table().alive(row) && column_->values()[row] == label;
            return columns_->countWithin(cell, label) - (countsItself ? 1 : 0);
        }
        return origins_[label] == nullptr ? 0 : static_cast<int>(*tallyAt(label, cell));
    }
    int count = 0;
    for (const ConstAgent other : kind_->neighbours(kind_->at(row), around_))
        count += (*column_)[other] == label ? 1 : 0;
    return count;
}

}  // namespace orrery
