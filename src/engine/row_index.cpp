#include <orrery/engine/row_index.h>

#include <algorithm>
#include <limits>

namespace orrery {

RowIndex::RowIndex(std::span<const Id> ids) {
    std::size_t count = 0;
    Id oldest = std::numeric_limits<Id>::max();
    Id newest = 1;
    for (const Id id : ids) {
        count += id == kNoId ? 0 : 1;
        oldest = std::min(oldest, id - 1);
        newest = std::max(newest, id);
    }
    size_ = (kIdsARow * count) + kLeastIds;
    first_ = std::max(oldest + 1, newest - std::min<Id>(newest - 1, size_ * 5 / 8));
    window_.reserve(size_);
    for (Row row = 0; row < ids.size(); ++row) {
        if (ids[row] != kNoId) insert(ids[row], row);
    }
    misses_ = 0;
}

Row RowIndex::findOutside(Id id) const {
    const Row* row = outside_.find(id);
    return row == nullptr ? kNoRow : *row;
}

}  // namespace orrery
