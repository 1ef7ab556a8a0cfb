#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <orrery/engine/peers.h>
#include <orrery/engine/types.h>

namespace orrery {

class Archive;

/// A named piece of a simulation's state: a table, a field, a space.
class Part {
public:
    explicit Part(std::string name) : name_(std::move(name)) {}
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;
    virtual ~Part() = default;

    [[nodiscard]] const std::string& name() const { return name_; }

    /// Those of its simulation. If they are several, a table or field holds this rank's share, and its digest, totals
    /// and saving are of the whole and must be asked for on every rank. Any other part is the same on all of them.
    [[nodiscard]] const Peers& peers() const { return peers_; }

    /// Covers all that can change the future, and nothing that depends on threads, row order or observers.
    [[nodiscard]] virtual std::uint64_t digest() const = 0;

    /// The sum of this part's accounts, counted afresh: the audit holds it against the ledger.
    [[nodiscard]] virtual Energy energyHeld() const { return 0; }

    /// Saves the state, but not the parameters: loading builds the model, perhaps with other parameters, and then fills
    /// it. Both throw ArchiveError unless they are overridden, so that nothing is dropped silently.
    virtual void save(Archive& archive) const;
    /// Replaces the state. Parts load in the order they were added, after the clock and the ledger.
    virtual void load(const Archive& archive);
    /// Every part has loaded: the time to rebuild what is derived from other parts.
    virtual void afterLoad() {}

protected:
    /// A digest() for a part that is small.
    [[nodiscard]] std::uint64_t digestOfSaved() const;

private:
    friend class Simulation;

    std::string name_;
    Peers peers_;
};

}  // namespace orrery
