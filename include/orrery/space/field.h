#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include <orrery/engine/part.h>
#include <orrery/space/bounds.h>

namespace orrery {

/// A value in every cell, as recorders and viewers see it.
class Field : public Part {
public:
    Field(std::string name, Bounds bounds) : Part(std::move(name)), bounds_(bounds) {}

    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    /// Over all cells; recorded as NAME.total.
    [[nodiscard]] virtual Number total() const = 0;

    /// The value that a picture shows at full strength.
    [[nodiscard]] virtual double ceiling() const = 0;

    /// Copies the cells from `first` on, as many as `values` holds.
    virtual void read(Cell first, std::span<double> values) const = 0;

private:
    Bounds bounds_;
};

}  // namespace orrery
