#include <orrery/engine/archive.h>

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include <orrery/engine/hash.h>

namespace orrery {
namespace {

const char* nameOfType(ValueType type) {
    constexpr std::array kNames{"bool",   "int8",  "uint8",  "int16", "uint16", "int32",
                                "uint32", "int64", "uint64", "float", "double"};
    return kNames.at(static_cast<std::size_t>(type));
}

std::vector<std::string> keysOf(const auto& map) {
    std::vector<std::string> keys;
    keys.reserve(map.size());
    for (const auto& entry : map) keys.push_back(entry.first);
    return keys;
}

}  // namespace

std::span<const std::byte> Archive::Value::bytes(std::vector<std::byte>& room) const {
    if (!fetch) return lent != nullptr ? std::span(lent, size) : std::as_bytes(std::span(own));
    room.resize(size);
    fetch(0, room);
    return room;
}

void Archive::refuse(std::string_view problem) const {
    throw ArchiveError(path_.empty() ? std::string(problem) : fmt::format("{}: {}", path_, problem));
}

void Archive::add(std::string_view name, Value value) {
    if (value.size % sizeOf(value.type) != 0) refuse(fmt::format("'{}' ends within a number", name));
    if (!values_.emplace(name, std::move(value)).second) refuse(fmt::format("'{}' is saved twice", name));
}

void Archive::putBytes(std::string_view name, ValueType type, std::span<const std::byte> bytes) {
    const std::string_view letters(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    add(name, {.type = type, .size = bytes.size(), .own = std::string(letters)});
}

void Archive::lendBytes(std::string_view name, ValueType type, std::span<const std::byte> bytes) {
    add(name, {.type = type, .size = bytes.size(), .lent = bytes.data()});
}

const Archive::Value& Archive::value(std::string_view name) const {
    const auto found = values_.find(name);
    if (found == values_.end()) refuse(fmt::format("'{}' was not saved", name));
    return found->second;
}

std::size_t Archive::count(std::string_view name, ValueType type) const {
    const Value& saved = value(name);
    if (saved.type != type) {
        refuse(fmt::format("'{}' was saved as {}, not as {}", name, nameOfType(saved.type), nameOfType(type)));
    }
    return saved.size / sizeOf(type);
}

void Archive::fillBytes(std::string_view name, ValueType type, std::span<std::byte> bytes) const {
    if (const std::size_t saved = count(name, type); saved * sizeOf(type) != bytes.size()) {
        refuse(fmt::format("'{}' was saved with {} values, not {}", name, saved, bytes.size() / sizeOf(type)));
    }
    fillShare(name, type, 0, bytes);
}

void Archive::lendShare(std::string_view name, ValueType type, std::span<const std::byte> bytes, const Peers& peers) {
    if (!peers.several()) {
        lendBytes(name, type, bytes);
        return;
    }
    const Peers::Place place = peers.lineUp(bytes.size());
    const auto fetch = [peers, bytes, place](std::size_t first, std::span<std::byte> room) {
        using Range = std::array<std::size_t, 2>;
        const auto within = [&](std::size_t at) { return std::clamp(at, place.before, place.before + bytes.size()); };
        Parcels parcels;
        for (const auto [from, to] : peers.gather(Range{first, first + room.size()})) {
            parcels.emplace_back().putBytes(bytes.subspan(within(from) - place.before, within(to) - within(from)));
        }
        auto end = room.begin();
        for (const Parcel& parcel : peers.exchange(std::move(parcels))) end = std::ranges::copy(parcel.bytes, end).out;
    };
    add(name, {.type = type, .size = place.total, .fetch = fetch, .share = bytes});
}

void Archive::fillShare(std::string_view name, ValueType type, std::size_t first, std::span<std::byte> bytes) const {
    if (const std::size_t size = count(name, type) * sizeOf(type); first > size || bytes.size() > size - first) {
        refuse(fmt::format("'{}' was saved with too few values", name));
    }
    if (const Value& saved = value(name); saved.fetch) {
        saved.fetch(first, bytes);
    } else {
        std::vector<std::byte> unused;
        std::ranges::copy(saved.bytes(unused).subspan(first, bytes.size()), bytes.begin());
    }
    if (type == ValueType::Bool && std::ranges::any_of(bytes, [](std::byte byte) { return byte > std::byte{1}; })) {
        std::ranges::fill(bytes, std::byte{0});
        refuse(fmt::format("'{}' is neither true nor false", name));
    }
}

Archive& Archive::addGroup(std::string_view name) {
    const auto [place, isNew] = groups_.emplace(name, std::make_unique<Archive>());
    if (!isNew) refuse(fmt::format("'{}' is saved twice", name));
    place->second->path_ = path_.empty() ? std::string(name) : fmt::format("{}/{}", path_, name);
    return *place->second;
}

const Archive& Archive::group(std::string_view name) const {
    const auto found = groups_.find(name);
    if (found == groups_.end()) refuse(fmt::format("'{}' was not saved", name));
    return *found->second;
}

void Archive::copyWhatIsLent() {
    for (auto& [name, saved] : values_) {
        if (const std::byte* lent = std::exchange(saved.lent, nullptr)) {
            saved.own.assign(reinterpret_cast<const char*>(lent), saved.size);
        }
    }
    for (const auto& [name, group] : groups_) group->copyWhatIsLent();
}

std::vector<std::string> Archive::names() const { return keysOf(values_); }
std::vector<std::string> Archive::groupNames() const { return keysOf(groups_); }

std::uint64_t Archive::digest() const {
    std::uint64_t digest = 0;
    std::vector<std::byte> room;
    for (const auto& [name, saved] : values_) {
        digest += hashBytes(combine(hashName(name), static_cast<std::uint64_t>(saved.type)), saved.bytes(room));
    }
    for (const auto& [name, group] : groups_) digest += combine(~hashName(name), group->digest());
    return digest;
}

}  // namespace orrery
