#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <orrery/engine/types.h>

// What the page says, as JSON. web/viewer/protocol.ts is the other side.

namespace orrery::viewer {

/// A rectangle of a map, in cells.
struct Box {
    double west = 0;
    double south = 0;
    double east = 0;
    double north = 0;

    [[nodiscard]] double width() const { return east - west; }
    [[nodiscard]] double height() const { return north - south; }
};

/// Goes before a column's name in a colour, since a column too may be called "kind" or "family".
inline constexpr std::string_view kByColumn = "column:";

/// What one watcher looks at. It concerns nobody else.
struct View {
    std::size_t map = 0;
    std::optional<Box> box{};             ///< By default the whole map.
    std::optional<std::string> colour{};  ///< "kind", "family" or "column:NAME"; by default, what suits the model.
    Id followed = kNoId;
    bool isTracking = false;  ///< The box keeps the followed actor in its middle.
};

/// A frame has been drawn, so there is room for another.
struct Ack {};

/// Asks for an empty text at once, by which the page tells a quiet line from a dead one.
struct Ping {};

/// A control, which concerns everybody.
struct Order {
    enum class Verb : std::uint8_t { Play, Pause, Step, Speed, Save, Set, Restart };

    Verb verb = Verb::Pause;
    double speed = 0;                     ///< Ticks a second; 0 is unlimited.
    std::optional<std::uint64_t> seed{};  ///< For Restart.
    std::string name{};                   ///< A parameter, for Set and perhaps for Restart.
    std::string value{};                  ///< In TOML.
    std::uint64_t from = 0;               ///< The number of the watcher.
};

/// Throws std::invalid_argument.
[[nodiscard]] std::variant<Ack, Ping, View, Order> parseMessage(std::string_view text);

/// A failure's own message, without the calls that led to it, which Python adds.
[[nodiscard]] std::string_view withoutTraceback(std::string_view failure);

/// The same for a refusal, which also begins by quoting `--set`, though nobody has typed that here.
[[nodiscard]] std::string reasonIn(std::string_view refusal, const Order& order);

}  // namespace orrery::viewer
