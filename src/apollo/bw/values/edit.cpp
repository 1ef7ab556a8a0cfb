#include <apollo/bw/edit.h>

#include <fmt/core.h>

#include "apollo/bw/values/fit.h"

namespace apollo::bw {
namespace {

/// The type of what replaces a slice: the sequence's own, at any length.
DataType sliceType(const DataType& sequence) {
    if (!sequence.isSequence()) throw GameError(Fault::Type, fmt::format("a {} has no slices", sequence.name()));
    return {.kind = TypeKind::Array, .element = sequence.element};
}

/// As Budget counts them.
std::size_t partsOf(const Value& value);

std::size_t partsOfItems(std::span<const Value> items) {
    std::size_t parts = items.size();
    for (const Value& item : items) parts += partsOf(item);
    return parts;
}

std::size_t partsOf(const Value& value) {
    if (value.isSequence()) return partsOfItems(value.items());
    if (value.kind() != Value::Kind::Dict) return 0;
    std::size_t parts = 0;
    for (const auto& [key, entry] : value.entries()) parts += 2 + partsOf(key) + partsOf(entry);
    return parts;
}

/// Or a value could grow, an edit at a time, until it could be neither saved nor sent.
void recount(const Value& whole, std::uint32_t* parts, std::size_t lost, std::size_t gained) {
    if (parts == nullptr || lost == gained) return;
    if (*parts == 0) *parts = partsOf(whole);
    Budget().spend(*parts - lost + gained);
    *parts += gained - lost;
}

std::uint32_t readIndex(ByteReader& in) {
    const std::uint64_t index = in.readCount();
    if (index > kMaxParts) throw GameError(Fault::Value, "an index is too large");
    return index;
}

void checkSlice(const DataType& type, const List& items, Slice slice, const List& added) {
    if (slice.first > slice.last || slice.last > items.size()) {
        throw GameError(Fault::Value,
                        fmt::format("there is no slice {}:{} in {} items", slice.first, slice.last, items.size()));
    }
    const std::size_t size = items.size() - (slice.last - slice.first) + added.size();
    if (type.size != 0 && size != type.size) {
        throw GameError(Fault::Value, fmt::format("it must keep its {} items", type.size));
    }
    Budget().spend(size);
}

}  // namespace

const DataType& typeAt(const DataType& type, const Path& path) {
    const DataType* at = &type;
    for (const std::uint32_t step : path) {
        if (!at->isSequence() && step >= at->fields.size()) {
            throw GameError(Fault::Value, fmt::format("a {} has no part {}", at->name(), step));
        }
        at = at->isSequence() ? at->element.get() : at->fields[step].type.get();
    }
    return *at;
}

const Value& valueAt(const Value& value, const Path& path) {
    const Value* at = &value;
    for (const std::uint32_t step : path) {
        if (step >= (at->isSequence() ? at->items().size() : at->entries().size())) {
            throw GameError(Fault::Value, fmt::format("{} has no item {}", at->show(), step));
        }
        at = at->isSequence() ? &at->items()[step] : &at->entries()[step].second;
    }
    return *at;
}

bool applyEdit(const DataType& type, Value& whole, Edit& edit, std::uint32_t* parts) {
    const DataType& partType = typeAt(type, edit.path);
    auto& part = const_cast<Value&>(valueAt(whole, edit.path));
    if (edit.slice) {
        edit.value = checkedAtDepth(sliceType(partType), edit.value, edit.path.size());
        const auto [first, last] = *edit.slice;
        const List& added = edit.value.items();
        List& items = part.items();
        checkSlice(partType, items, *edit.slice, added);
        recount(whole, parts, partsOfItems(std::span(items).subspan(first, last - first)), partsOfItems(added));
        items.insert(items.erase(items.begin() + first, items.begin() + last), added.begin(), added.end());
        return first != last || !added.empty();
    }
    edit.value = checkedAtDepth(partType, edit.value, edit.path.size());
    if (part == edit.value) return false;
    if (!edit.path.empty()) {
        recount(whole, parts, partsOf(part), partsOf(edit.value));
    } else if (parts != nullptr) {
        *parts = 0;
    }
    part = edit.value;
    return true;
}

void encodeEdit(const DataType& type, const Edit& edit, ByteWriter& out) {
    out.writeCount((2 * edit.path.size()) + (edit.slice ? 1 : 0));
    for (const std::uint32_t step : edit.path) out.writeCount(step);
    if (!edit.slice) {
        encode(typeAt(type, edit.path), edit.value, out);
        return;
    }
    out.writeCount(edit.slice->first);
    out.writeCount(edit.slice->last);
    encode(sliceType(typeAt(type, edit.path)), edit.value, out);
}

Edit decodeEdit(const DataType& type, ByteReader& in) {
    const std::uint64_t shape = in.readCount();
    if (shape / 2 > kMaxDepth) throw GameError(Fault::Limit, "a path is too long");
    Edit edit{.path = Path(shape / 2)};
    for (std::uint32_t& step : edit.path) step = readIndex(in);
    if (shape % 2 == 1) edit.slice = Slice{readIndex(in), readIndex(in)};
    const DataType& partType = typeAt(type, edit.path);
    edit.value = edit.slice ? decode(sliceType(partType), in) : decode(partType, in);
    return edit;
}

}  // namespace apollo::bw
