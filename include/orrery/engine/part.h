#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include <orrery/engine/types.h>

namespace orrery {

/// A named piece of a simulation's state: a table, a field, a space.
class Part {
public:
    explicit Part(std::string name) : name_(std::move(name)) {}
    Part(const Part&) = delete;
    Part& operator=(const Part&) = delete;
    virtual ~Part() = default;

    [[nodiscard]] const std::string& name() const { return name_; }

    /// Covers all that can change the future, and nothing that depends on threads, row order or observers.
    [[nodiscard]] virtual std::uint64_t digest() const = 0;

    /// The sum of this part's accounts, counted afresh: the audit holds it against the ledger.
    [[nodiscard]] virtual Energy energyHeld() const { return 0; }

private:
    std::string name_;
};

}  // namespace orrery
