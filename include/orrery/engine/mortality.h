#pragma once

#include <optional>

#include <orrery/engine/table.h>

namespace orrery {

/// How someone outside a world kills one of its actors. A Part that rules the lives in some tables implements it too,
/// and is found by `simulation.all<Mortality>()`.
class Mortality {
public:
    virtual ~Mortality() = default;

    /// Between ticks. The actor dies as prey does, and `hunter`, which is an account, gets the meal, whose size is
    /// returned. Nothing if the table is not one that this rules.
    virtual std::optional<Energy> hunt(const Table& table, Row row, Energy& hunter) = 0;
};

}  // namespace orrery
