#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include <apollo/bw/codec.h>

namespace apollo::bw {

/// Leads into a value. Each step is an index in an ARRAY or a TUPLE, or the number of a FIXED_DICT's field.
using Path = std::vector<std::uint32_t>;

/// The items from `first` up to `last`.
struct Slice {
    std::uint32_t first = 0;
    std::uint32_t last = 0;
};

/// A change to a property: `value` replaces what the path leads to or, with a slice, its items replace that slice.
struct Edit {
    Path path = {};
    std::optional<Slice> slice = {};
    Value value = {};
};

/// These throw GameError for a path that leads nowhere.
[[nodiscard]] const DataType& typeAt(const DataType& type, const Path& path);
[[nodiscard]] const Value& valueAt(const Value& value, const Path& path);

/// Changes `whole`, which is of `type`, and leaves the edit's value as it is stored. False if it made no difference.
/// Throws GameError, with `whole` unchanged, for an edit that does not fit. With `parts`, which it keeps up to date
/// from one edit to the next and which starts as 0, that includes one that would take the whole past kMaxParts.
bool applyEdit(const DataType& type, Value& whole, Edit& edit, std::uint32_t* parts = nullptr);

/// A count of 2 × steps + (1 with a slice), a count for each step; then the value, or else counts of first, last and
/// the new items, and those items.
void encodeEdit(const DataType& type, const Edit& edit, ByteWriter& out);
[[nodiscard]] Edit decodeEdit(const DataType& type, ByteReader& in);

}  // namespace apollo::bw
