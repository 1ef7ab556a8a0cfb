#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace apollo::bw {

/// What kind of mistake a refused call made, so that a script can be given its own language's exception.
enum class Fault : std::uint8_t {
    Type,   ///< A value of the wrong kind, or the wrong number of arguments.
    Value,  ///< The right kind, but out of range or malformed.
    Name,   ///< No such type, property, method or field.
    State,  ///< Not now: the entity is destroyed, has no cell part, has no client.
    Limit,  ///< Too large, too deep or too many.
};

/// A call that was refused, and changed nothing.
class GameError : public std::runtime_error {
public:
    GameError(Fault fault, const std::string& message) : std::runtime_error(message), fault_(fault) {}

    [[nodiscard]] Fault fault() const { return fault_; }

private:
    Fault fault_;
};

/// A mistake in a game's definitions. The message starts with FILE:LINE.
class DefinitionError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace apollo::bw
