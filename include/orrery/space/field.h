#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <orrery/engine/part.h>
#include <orrery/space/bounds.h>

namespace orrery {

/// A value in every cell, as recorders and viewers see it.
class Field : public Part {
public:
    /// `territory` is null unless the world is spread over ranks.
    Field(std::string name, Bounds bounds, Territory* territory = nullptr)
        : Part(std::move(name)), bounds_(bounds), territory_(territory) {}

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    /// Over all cells; recorded as NAME.total.
    [[nodiscard]] virtual Number total() const = 0;

    /// The value that a picture shows at full strength.
    [[nodiscard]] virtual double ceiling() const = 0;

    /// Copies the cells from `first` on, as many as `values` holds. They must be on ownLines().
    virtual void read(Cell first, std::span<double> values) const = 0;

    /// All, unless the world is spread over ranks.
    [[nodiscard]] Lines ownLines() const;

    /// For a Territory: each array that has a value for every cell. A rank touches only its own lines and halo, and so
    /// the rest takes no memory.
    [[nodiscard]] virtual std::vector<std::span<std::byte>> planes() { return {}; }

protected:
    [[nodiscard]] Territory* territory() const { return territory_; }

private:
    Bounds bounds_;
    Territory* territory_;
};

}  // namespace orrery
