#pragma once

#include <span>

#include <april/batch/component.h>

namespace april {

/// A batch component that runs on the calling thread and gets its whole kind in one call, as an interpreter needs.
/// The kind's other batch components still run on the workers.
class TableComponent : public BatchComponent {
public:
    /// Called once in each tick in which any of the kind act. Which chunk an actor is in must not affect the results.
    /// Between two object components of its kind, it is called for one actor at a time instead.
    virtual void runAll(std::span<Chunk> chunks) const = 0;

    void run(Chunk& chunk) const final { runAll({&chunk, 1}); }
};

}  // namespace april
