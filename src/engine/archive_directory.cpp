#include "engine/archive_format.h"

#include <fmt/core.h>

#include <cstring>
#include <utility>

namespace orrery {
namespace {

constexpr std::size_t kLargestInlineValue = 4096;
constexpr int kDeepestGroup = 64;
constexpr std::size_t kLongestArchiveName = 1024;

template <class T>
void appendRaw(std::string& bytes, T value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

void checkLimits(const Archive& archive, std::string_view name, int depth) {
    if (depth > kDeepestGroup) archive.refuse(fmt::format("groups may be nested {} deep", kDeepestGroup));
    if (name.size() > kLongestArchiveName) archive.refuse(fmt::format("a name may have {} bytes", kLongestArchiveName));
}

}  // namespace

class ArchiveDirectory::Cursor {
public:
    explicit Cursor(std::span<const std::byte> bytes) : left_(bytes) {}

    [[nodiscard]] bool atEnd() const { return left_.empty(); }

    std::span<const std::byte> take(std::size_t size) {
        if (size > left_.size()) throw ArchiveError("its directory ends too soon");
        return std::exchange(left_, left_.subspan(size)).first(size);
    }

    template <class T>
    T number() {
        T value;
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }

    std::string_view name() {
        const std::span<const std::byte> letters = take(number<std::uint16_t>());
        return {reinterpret_cast<const char*>(letters.data()), letters.size()};
    }

private:
    std::span<const std::byte> left_;
};

void ArchiveDirectory::encode(const Archive& archive, int depth) {
    const auto appendName = [&](const std::string& name) {
        checkLimits(archive, name, depth);
        appendRaw(bytes_, static_cast<std::uint16_t>(name.size()));
        bytes_ += name;
    };
    appendRaw(bytes_, static_cast<std::uint32_t>(archive.values_.size()));
    for (const auto& [name, value] : archive.values_) {
        appendName(name);
        appendRaw(bytes_, value.type);
        appendRaw(bytes_, std::uint64_t{value.size});
        if (value.share && value.size > kLargestInlineValue) {
            large_.push_back(*value.share);
            continue;
        }
        std::vector<std::byte> room;
        const std::span<const std::byte> bytes = value.bytes(room);
        if (!room.empty()) unpacked_.push_back(std::move(room));
        if (bytes.size() > kLargestInlineValue) {
            large_.push_back(bytes.first(leads_ ? bytes.size() : 0));
        } else {
            bytes_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        }
    }
    appendRaw(bytes_, static_cast<std::uint32_t>(archive.groups_.size()));
    for (const auto& [name, group] : archive.groups_) {
        appendName(name);
        encode(*group, depth + 1);
    }
}

std::vector<std::span<const std::byte>> ArchiveDirectory::pieces() const {
    std::vector pieces{std::as_bytes(std::span(bytes_)).first(leads_ ? bytes_.size() : 0)};
    pieces.insert(pieces.end(), large_.begin(), large_.end());
    return pieces;
}

Archive ArchiveDirectory::decode(std::span<const std::byte> bytes, const NextLarge& nextLarge) {
    Cursor cursor(bytes);
    Archive archive;
    decode(cursor, nextLarge, archive, 0);
    if (!cursor.atEnd()) throw ArchiveError("its directory goes on past its end");
    return archive;
}

void ArchiveDirectory::decode(Cursor& cursor, const NextLarge& nextLarge, Archive& archive, int depth) {
    const auto takeName = [&] {
        const std::string_view name = cursor.name();
        checkLimits(archive, name, depth);
        return name;
    };
    for (auto left = cursor.number<std::uint32_t>(); left > 0; --left) {
        const std::string_view name = takeName();
        const auto type = cursor.number<ValueType>();
        if (type > ValueType::F64) archive.refuse("a value is of no known type");
        const auto size = cursor.number<std::uint64_t>();
        if (size > kLargestInlineValue) {
            archive.add(name, {.type = type, .size = size, .fetch = nextLarge(size)});
        } else {
            archive.putBytes(name, type, cursor.take(size));
        }
    }
    for (auto left = cursor.number<std::uint32_t>(); left > 0; --left) {
        decode(cursor, nextLarge, archive.addGroup(takeName()), depth + 1);
    }
}

}  // namespace orrery
