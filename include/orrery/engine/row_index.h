#pragma once

#include <cstddef>
#include <span>

#include <orrery/engine/buffer.h>
#include <orrery/engine/id_hash.h>
#include <orrery/engine/types.h>

namespace orrery {

/// A table's rows by id. A window of ids around the newest, eight to a living row, is one flat array, so a look-up
/// there is a comparison and a load. The rest lie in a hash table. When the window no longer suits, the table builds a
/// new index from its ids.
class RowIndex {
public:
    /// `ids[row]` is kNoId for a gap.
    explicit RowIndex(std::span<const Id> ids);

    /// kNoRow if absent.
    [[nodiscard]] Row find(Id id) const {
        if (id - first_ < size_) [[likely]]
            return window_[id - first_] - 1;
        return findOutside(id);
    }

    /// `id` must be absent.
    void insert(Id id, Row row) {
        if (id - first_ < size_) [[likely]] {
            window_[id - first_] = row + 1;
        } else {
            outside_.insert(id, +row);
            ++misses_;
        }
    }

    /// `id` must be present.
    void move(Id id, Row row) {
        if (id - first_ < size_) [[likely]] {
            window_[id - first_] = row + 1;
        } else {
            *outside_.find(id) = row;
        }
    }

    /// Returns what find() did.
    Row erase(Id id) {
        const Row row = find(id);
        if (id - first_ < size_) [[likely]] {
            window_[id - first_] = 0;
        } else if (row != kNoRow) {
            outside_.erase(id);
        }
        return row;
    }

    /// Whether enough new ids have missed the window to pay for building another.
    [[nodiscard]] bool outgrown() const { return misses_ > size_ / (64 * kIdsARow); }
    [[nodiscard]] bool tooLargeFor(Row count) const { return size_ > (4 * kIdsARow * count) + (2 * kLeastIds); }
    [[nodiscard]] std::size_t bytes() const { return (size_ * sizeof(Row)) + outside_.bytes(); }

private:
    static constexpr std::size_t kIdsARow = 8;
    static constexpr std::size_t kLeastIds = 1024;

    [[nodiscard, gnu::cold, gnu::pure]] Row findOutside(Id id) const;

    Id first_ = 1;
    std::size_t size_ = 0;
    Buffer<Row> window_;  ///< Rows plus 1, so that untouched memory means absent.
    std::size_t misses_ = 0;
    IdHash<Row> outside_;
};

}  // namespace orrery
