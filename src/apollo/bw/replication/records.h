#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <apollo/bw/protocol.h>

/// How records begin. What is the same for every client is encoded once, and follows as it is.
namespace apollo::bw::replication {

using protocol::Record;

/// Whom a change or a call is about: the player, or one more than a place in the client's view.
using Target = std::uint32_t;
inline constexpr Target kThePlayer = 0;

inline constexpr std::size_t kMostBytesOfAMove = 6 + protocol::Pose::kMaxBytes;

/// A property of no detail level.
inline constexpr std::uint8_t kAnyLevel = 0xff;

[[nodiscard]] inline char moveTag(std::uint8_t fields, protocol::Width width) {
    return static_cast<char>(protocol::kMove | (static_cast<unsigned>(width) << protocol::kWidthShift) | fields);
}

inline void writePose(std::string& out, const protocol::Pose& pose, std::uint8_t fields, protocol::Width width) {
    char bytes[protocol::Pose::kMaxBytes];
    out.append(bytes, static_cast<std::size_t>(pose.write(bytes, fields, width) - bytes));
}

/// Returns where the move's fields go.
inline char* beginMove(char* out, char tag, std::uint32_t place) {
    *out++ = tag;
    for (; place >= 0x80; place >>= 7) *out++ = static_cast<char>(place | 0x80);
    *out++ = static_cast<char>(place);
    return out;
}

inline void writeMove(std::string& out, std::uint32_t place, const protocol::Pose& pose, std::uint8_t fields,
                      protocol::Width width) {
    char bytes[kMostBytesOfAMove];
    out.append(bytes, static_cast<std::size_t>(
                          pose.write(beginMove(bytes, moveTag(fields, width), place), fields, width) - bytes));
}

inline void beginRecord(std::string& out, Record record, std::uint64_t firstCount) {
    out.push_back(static_cast<char>(record));
    ByteWriter(out).writeCount(firstCount);
}

/// The body of a change, up to a value that replaces the whole property.
inline void beginWholeChange(ByteWriter& out, const PropertyDef& property) {
    out.writeCount(property.clientIndex);
    out.writeCount(0);
}

}  // namespace apollo::bw::replication
