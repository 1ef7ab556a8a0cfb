#include <apollo/bw/protocol.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numbers>

namespace apollo::bw {

std::string_view nameOf(Farewell farewell) {
    constexpr std::array<std::string_view, 14> kNames{
        "lost", "left",     "malformed", "version",  "bad login", "banned",  "too many logins",
        "full", "rejected", "timed out", "too fast", "too slow",  "dropped", "shutdown"};
    const auto number = static_cast<std::size_t>(farewell);
    return number < kNames.size() ? kNames[number] : "unknown";
}

namespace protocol {
namespace {

constexpr double kStepsARadian = 128 / std::numbers::pi;

/// The nearest whole number, or 0 for NaN.
std::int32_t nearestWhole(double value) {
    constexpr double kLimit = 2.1e9;
    if (!(std::abs(value) <= kLimit)) [[unlikely]]
        value = std::isnan(value) ? 0 : std::copysign(kLimit, value);
    return static_cast<std::int32_t>(value + std::copysign(0.5, value));
}

/// Calls `coordinate(axis)` and `angle(axis)` in the order of the bytes.
template <class Coordinate, class Angle>
void forEachField(std::uint8_t fields, const Coordinate& coordinate, const Angle& angle) {
    if ((fields & kGround) != 0) {
        coordinate(0);
        coordinate(2);
    }
    if ((fields & kHeight) != 0) coordinate(1);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        if ((fields & (kRoll << axis)) != 0) angle(axis);
    }
}

}  // namespace

Pose Pose::of(Vector3 position, Vector3 direction) {
    const auto step = [](float radians) { return static_cast<std::uint8_t>(nearestWhole(radians * kStepsARadian)); };
    return {{nearestWhole(position.x * 100.0), nearestWhole(position.y * 100.0), nearestWhole(position.z * 100.0)},
            {step(direction.x), step(direction.y), step(direction.z)}};
}

Vector3 Pose::position() const {
    const auto metres = [&](std::size_t axis) { return static_cast<float>(centimetres[axis] / 100.0); };
    return {metres(0), metres(1), metres(2)};
}

Vector3 Pose::direction() const {
    const auto radians = [&](std::size_t axis) {
        return static_cast<float>(static_cast<std::int8_t>(angles[axis]) / kStepsARadian);
    };
    return {radians(0), radians(1), radians(2)};
}

char* Pose::write(char* out, std::uint8_t fields, Width width) const {
    forEachField(
        fields,
        [&](std::size_t axis) {
            std::memcpy(out, &centimetres[axis], sizeof(std::int32_t));
            out += 1U << static_cast<unsigned>(width);
        },
        [&](std::size_t axis) { *out++ = static_cast<char>(angles[axis]); });
    return out;
}

void Pose::read(ByteReader& in, std::uint8_t fields, Width width) {
    if (width > Width::Four) throw GameError(Fault::Value, "a move has no such width");
    forEachField(
        fields,
        [&](std::size_t axis) {
            const auto old = static_cast<std::uint32_t>(centimetres[axis]);
            if (width == Width::One) {
                centimetres[axis] = old + static_cast<std::int8_t>(in.read<std::uint8_t>() - old);
            } else if (width == Width::Two) {
                centimetres[axis] = old + static_cast<std::int16_t>(in.read<std::uint16_t>() - old);
            } else {
                centimetres[axis] = in.read<std::int32_t>();
            }
        },
        [&](std::size_t axis) { angles[axis] = in.read<std::uint8_t>(); });
}

}  // namespace protocol
}  // namespace apollo::bw
