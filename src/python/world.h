#pragma once

#include <thread>

#include <orrery/run/timeline.h>

#include "python/bindings.h"
#include "run/statistics.h"

namespace orrery::python {

/// A simulation that Python drives. While it ticks without the GIL, other threads are turned away.
class World {
public:
    World(Timeline timeline, bool needsGil) : timeline_(std::move(timeline)), needsGil_(needsGil) {}

    /// Each throws std::logic_error if this thread may not do that now.
    [[nodiscard]] const Timeline& toRead() const;
    [[nodiscard]] const Timeline& toChange() const;

    void advance(Tick ticks, py::handle keepGoing);
    void change(std::vector<std::string> settings, std::optional<std::uint64_t> seed);
    void save(const std::string& file);
    /// A row of stats.csv.
    [[nodiscard]] py::dict statistics();

private:
    /// `work` has the world to itself, and the GIL only if the model needs it.
    void occupy(const std::function<void()>& work);
    void makeDueChanges();

    Timeline timeline_;
    std::shared_ptr<Simulation> counted_ = timeline_.model().simulation;  ///< Lasts while statistics_ points into it.
    std::unique_ptr<Statistics> statistics_ = std::make_unique<Statistics>(*counted_);
    std::optional<Tick> sampledAt_;
    bool needsGil_;
    std::thread::id occupant_;
};

}  // namespace orrery::python
