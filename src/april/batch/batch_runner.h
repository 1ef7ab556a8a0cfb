#pragma once

#include <atomic>

#include "april/batch/signal_tap.h"
#include "april/life/borders.h"
#include "april/life/kind.h"

namespace april {

class Life;

/// Runs the batch components of a tick, a chunk at a time so that a chunk's signals stay in the cache.
class BatchRunner {
public:
    explicit BatchRunner(Life& life) : life_(&life), tap_(life) {}

    /// Opens the components' stage, and runs on the workers what comes before each kind's objects.
    void runBeforeObjects();
    /// For what comes between objects. Several threads may call it for different rows.
    void runRow(const Kind& kind, Row row, RoleRange range);
    /// Runs the rest on the workers, and closes the stage.
    void runAfterObjects();

    /// Tells the ledger what components have spent.
    void bookSpending();

    [[nodiscard]] SignalTap& tap() { return tap_; }

private:
    struct Signals {
        orrery::Buffer<float> slots;
        orrery::Buffer<std::uint8_t> gates;
    };

    void noteWhatIsRead(const Kind& kind, RoleRange range);
    void refreshWhatIsRead();
    void buildIndex(Whereabouts& seen, Points ghosts) const;
    /// For the whole chunk from row `first`: its columns, and the cells that it stands on.
    void fetchAhead(const Kind& kind, std::size_t first) const;
    /// `pass` gives each kind's roles.
    void runPass(RoleRange (Kind::*pass)() const);
    void runRows(const Kind& kind, RoleRange range, Row first, Row size, Signals& own);
    /// One component after another, each over all rows.
    void runTablePass(Kind& kind, RoleRange range);
    void runOverTable(const Kind& kind, const Stage& stage);
    void runChunk(const Kind& kind, RoleRange range, const Chunk::Frame& frame);
    [[nodiscard]] Chunk::Frame frameOf(const Kind& kind, Row first, Row size) const;

    Life* life_;
    SignalTap tap_;
    orrery::PerWorker<Signals> signals_;
    std::vector<Whereabouts*> wanted_;
    std::vector<Chunk> tableChunks_;
    std::atomic<Energy> spent_ = 0;
};

}  // namespace april
