#pragma once

#include <april/batch/chunk.h>
#include <april/batch/declaration.h>
#include <orrery/engine/mind.h>

namespace april {

/// A sensor, reflex, brain or actuator for a whole kind at once. It has no object an actor, and runs on all threads.
class BatchComponent {
public:
    BatchComponent() = default;
    BatchComponent(const BatchComponent&) = delete;
    BatchComponent& operator=(const BatchComponent&) = delete;
    virtual ~BatchComponent() = default;

    /// Called once, before the kind's first birth. Ask for all that run() needs, and keep the handles.
    virtual void declare(Declaration& declaration) = 0;

    /// Called for each chunk in each tick, from several threads at once. Use nothing but `chunk`, and let no actor's
    /// result depend on which others share its chunk.
    virtual void run(Chunk& chunk) const = 0;

    /// For a viewer, between ticks: adds to what is known of this component in one actor, who is all of `chunk`.
    virtual void explain(const Chunk& /*chunk*/, orrery::Faculty& /*faculty*/) const {}
};

}  // namespace april
