#include "april/batch/batch_runner.h"

#include <algorithm>

#include <april/batch/table_component.h>

#include "april/life/life.h"
#include "engine/prefetch.h"

namespace april {

void BatchRunner::noteWhatIsRead(const Kind& kind, RoleRange range) {
    // A rank that has none of the kind must still show the others what they read.
    if (kind.claimRows == 0 && life_->borders.territory() == nullptr) return;
    for (const Role role : range.roles()) {
        for (const Stage& stage : kind.stages[role]) {
            for (Whereabouts* seen : stage.occupancyRead) wanted_.emplace_back(seen)->occupancyWanted = true;
            for (Whereabouts* seen : stage.indexRead) wanted_.emplace_back(seen)->indexWanted = true;
        }
    }
}

void BatchRunner::refreshWhatIsRead() {
    const orrery::Workers& workers = life_->simulation.workers();
    for (Whereabouts* seen : wanted_) {
        const Kind* kind = seen->kind;
        if (!seen->occupancyWanted && !seen->indexWanted) continue;
        Points ghosts = kind == nullptr ? Points{} : life_->borders.ghostsOf(*kind);
        if (std::exchange(seen->occupancyWanted, false)) {
            const bool counting = kind != nullptr && kind->sensesItself;
            seen->occupancy.build(life_->bounds, kind == nullptr ? nullptr : kind->table, counting, workers);
            for (std::size_t i = 0; i < ghosts.ids.size(); ++i) {
                seen->occupancy.add(life_->bounds.cellAt(ghosts.x[i], ghosts.y[i]));
            }
        }
        if (std::exchange(seen->indexWanted, false) && kind != nullptr) buildIndex(*seen, std::move(ghosts));
    }
    wanted_.clear();
}

void BatchRunner::buildIndex(Whereabouts& seen, Points ghosts) const {
    const Kind& kind = *seen.kind;
    const orrery::Workers& workers = life_->simulation.workers();
    if (ghosts.ids.empty()) {
        seen.index.build(kind.table->ids(), kind.columns.x.data(), kind.columns.y.data(), workers);
        return;
    }
    const auto prepend = [rows = kind.table->rows()](auto& values, const auto& column) {
        values.insert(values.begin(), column.data(), column.data() + rows);
    };
    prepend(ghosts.ids, kind.columns.id);
    prepend(ghosts.x, kind.columns.x);
    prepend(ghosts.y, kind.columns.y);
    seen.index.build(ghosts.ids, ghosts.x.data(), ghosts.y.data(), workers);
}

Chunk::Frame BatchRunner::frameOf(const Kind& kind, Row first, Row size) const {
    return {.simulation = &life_->simulation,
            .bounds = &life_->bounds,
            .columns = &kind.columns,
            .first = first,
            .size = size,
            .slots = kind.slotCount() > 0 ? kind.slotAt(0, first) : nullptr,
            .gates = kind.gateCount > 0 ? kind.gateAt(0, first) : nullptr,
            .stride = kind.signalRows,
            .territory = life_->borders.territory()};
}

void BatchRunner::runChunk(const Kind& kind, RoleRange range, const Chunk::Frame& frame) {
    Chunk chunk(frame);
    if (kind.sensesItself) chunk.homes_ = chunk.cells();
    for (const Role role : range.roles()) {
        for (const Stage& stage : kind.stages[role]) {
            chunk.gate_ = stage.gate ? frame.gates + (*stage.gate * frame.stride) : nullptr;
            life_->callbacks.guard([&] { stage.component->run(chunk); });
        }
    }
    if (chunk.spent_ > 0) spent_ += chunk.spent_;
}

void BatchRunner::fetchAhead(const Kind& kind, std::size_t first) const {
    const LifeColumns& columns = kind.columns;
    for (const auto& column : {columns.x, columns.y})
        orrery::prefetch(&column[first + Chunk::kMaxSize], Chunk::kMaxSize);
    for (const auto& column : {columns.energy, columns.age}) orrery::prefetch(&column[first], Chunk::kMaxSize);
    orrery::prefetch(&columns.heading[first], Chunk::kMaxSize);
    Chunk::Array<orrery::Cell> cells;
    orrery::motion::cellsAt(cells.size(), life_->bounds, &columns.x[first], &columns.y[first], cells.data());
    for (const orrery::EnergyField* field : kind.fieldsRead) field->prefetch(cells);
    for (const orrery::Occupancy* occupancy : kind.occupanciesRead) occupancy->prefetch(cells);
}

void BatchRunner::runTablePass(Kind& kind, RoleRange range) {
    if (kind.claimRows == 0) return;
    if (range.first == 0) kind.clearClaims(0, kind.claimRows);
    tableChunks_.clear();
    for (Row first = 0; first < kind.claimRows; first += Chunk::kMaxSize) {
        const std::size_t last = std::min<std::size_t>(first + Chunk::kMaxSize, kind.claimRows);
        life_->forEachActingRun(kind, first, last, [&](Row run, Row size) {
            Chunk& chunk = tableChunks_.emplace_back(frameOf(kind, run, size));
            if (kind.sensesItself) chunk.homes_ = chunk.cells();
        });
    }
    for (const Role role : range.roles()) {
        for (const Stage& stage : kind.stages[role]) runOverTable(kind, stage);
    }
    for (const Chunk& chunk : tableChunks_) spent_ += chunk.spent_;
}

void BatchRunner::runOverTable(const Kind& kind, const Stage& stage) {
    if (tableChunks_.empty()) return;
    for (Chunk& chunk : tableChunks_) chunk.gate_ = stage.gate ? kind.gateAt(*stage.gate, chunk.frame_.first) : nullptr;
    if (const auto* whole = dynamic_cast<const TableComponent*>(stage.component.get())) {
        life_->callbacks.guard([&] { whole->runAll(tableChunks_); });
        return;
    }
    constexpr std::size_t kChunksAtOnce = 16;
    life_->simulation.workers().parallelFor(
        tableChunks_.size(), kChunksAtOnce, [&](std::size_t next, std::size_t last, int) {
            for (; next < last; ++next) life_->callbacks.guard([&] { stage.component->run(tableChunks_[next]); });
        });
}

void BatchRunner::runRows(const Kind& kind, RoleRange range, Row first, Row size, Signals& own) {
    Chunk::Frame frame = frameOf(kind, first, size);
    if (!kind.objectRoles) {
        frame.stride = Chunk::kMaxSize;
        frame.slots = own.slots.reserve(kind.slotCount() * frame.stride);
        frame.gates = own.gates.reserve(kind.gateCount * frame.stride);
        std::fill_n(frame.slots, kind.slotCount() * frame.stride, 0.0F);
        std::fill_n(frame.gates, kind.gateCount * frame.stride, 0);
    }
    runChunk(kind, range, frame);
    if (!kind.objectRoles) tap_.copyFrom(kind, frame);
}

void BatchRunner::runPass(RoleRange (Kind::*pass)() const) {
    // The first pass also clears the claims.
    const auto hasWork = [pass](const Kind& kind) {
        return (kind.*pass)().first == 0 || kind.hasStages((kind.*pass)());
    };
    for (const auto& kind : life_->kinds) {
        if (kind->hasTableComponents && hasWork(*kind)) runTablePass(*kind, (*kind.*pass)());
    }
    const auto rowsOf = [&](const Kind& kind) {
        return !kind.hasTableComponents && hasWork(kind) ? kind.claimRows : 0;
    };
    life_->shareRows(rowsOf, 16 * Chunk::kMaxSize, [&](Kind& kind, std::size_t first, std::size_t last, int worker) {
        const RoleRange range = (kind.*pass)();
        if (range.first == 0) kind.clearClaims(first, last);
        if (!kind.hasStages(range)) return;
        for (; first < last; first += Chunk::kMaxSize) {
            if (life_->outgrowsCache() && first + (2 * Chunk::kMaxSize) <= last)
                fetchAhead(kind, first + Chunk::kMaxSize);
            life_->forEachActingRun(kind, first, std::min(first + Chunk::kMaxSize, last),
                                    [&](Row run, Row size) { runRows(kind, range, run, size, signals_[worker]); });
        }
    });
}

void BatchRunner::runBeforeObjects() {
    tap_.findRows();
    signals_.fit(life_->simulation.workers());
    for (const auto& kind : life_->kinds) {
        const std::size_t rows = kind->claimRows = kind->table->rows();
        kind->reserveClaims(kind->claimRows);
        if (!kind->objectRoles && !kind->hasTableComponents) continue;
        kind->signalRows = kind->claimRows;
        std::fill_n(kind->slots.reserve(kind->slotCount() * rows), kind->slotCount() * rows, 0.0F);
        std::fill_n(kind->gates.reserve(kind->gateCount * rows), kind->gateCount * rows, 0);
    }
    for (const auto& kind : life_->kinds) noteWhatIsRead(*kind, {0, kind->afterObjects().first});
    refreshWhatIsRead();
    runPass(&Kind::beforeObjects);
    bookSpending();
}

void BatchRunner::runRow(const Kind& kind, Row row, RoleRange range) { runChunk(kind, range, frameOf(kind, row, 1)); }

void BatchRunner::runAfterObjects() {
    signals_.fit(life_->simulation.workers());
    for (const auto& kind : life_->kinds) noteWhatIsRead(*kind, kind->afterObjects());
    refreshWhatIsRead();
    runPass(&Kind::afterObjects);
    for (const auto& kind : life_->kinds) {
        if (kind->signalRows > 0) tap_.copyFrom(*kind, frameOf(*kind, 0, kind->signalRows));
        kind->signalRows = 0;
    }
    bookSpending();
}

void BatchRunner::bookSpending() {
    if (spent_ > 0) life_->simulation.ledger().bookReleased(spent_.exchange(0));
}

}  // namespace april
