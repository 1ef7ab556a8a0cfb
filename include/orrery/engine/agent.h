#pragma once

#include <cstdint>
#include <vector>

#include <orrery/engine/random.h>
#include <orrery/engine/types.h>

namespace orrery {

/// Ties a handle to one kind of agent and one tick, so that using it anywhere else is caught.
enum class Stamp : std::uint32_t {};

/// An agent that may only be read. Every handle is small, is passed by value, and is good until the tick ends: keep
/// the agent's id for longer. One made with `{}` is nobody, and is false.
class ConstAgent {
public:
    ConstAgent() = default;

    explicit operator bool() const { return bits_ != 0; }
    bool operator==(const ConstAgent&) const = default;

private:
    friend class Agents;
    friend class AnyProperty;
    friend class Turn;

    [[nodiscard]] Stamp stamp() const { return Stamp{static_cast<std::uint32_t>(bits_ >> 32)}; }
    [[nodiscard]] Row row() const { return static_cast<Row>(bits_); }

    std::uint64_t bits_ = 0;  ///< Stamp and row in one word, which stays in one register.
};

/// An agent that may be read and changed.
class Agent : public ConstAgent {};

/// An agent's own turn in a simultaneous update. Through it a property is the agent's value for after the update;
/// through a ConstAgent it is the value from before.
class Turn : public ConstAgent {
public:
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;

    /// This agent's own random numbers, which do not depend on the thread or on anybody else's.
    [[nodiscard]] Random& random() { return random_; }

    /// Asks for something that others may want too. After the update, its `settle` function is given each claim, in a
    /// fair random order. `what` means whatever the model likes: an id, a cell, a node. For a meeting it is an id.
    void claim(std::uint64_t what = 0) { file(Request::Kind::Claim, what); }

private:
    friend class Agents;

    struct Request {
        enum class Kind : std::uint8_t { Birth, BirthAtSite, Death, Claim };

        Kind kind;
        Row row;
        std::uint64_t what;
    };

    Turn(ConstAgent agent, Random random, std::vector<Request>& requests)
        : ConstAgent(agent), random_(random), requests_(&requests) {}

    void file(Request::Kind kind, std::uint64_t what) { requests_->push_back({kind, row(), what}); }

    Random random_;
    std::vector<Request>* requests_;
};

}  // namespace orrery
