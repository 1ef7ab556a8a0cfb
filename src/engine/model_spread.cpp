// A model over several ranks. Its sequential code runs on each of them alike. For a simultaneous update a rank's tables
// get ghosts, copies of the rows in its halo, so that every query finds what it would in one process.

#include <orrery/engine/agents.h>

#include <fmt/core.h>

#include <algorithm>

#include <orrery/engine/borderland.h>

namespace orrery {

void Model::requireWhole(std::string_view what) const {
    if (!isWhole()) peers().requireAlone(what);
}

std::vector<Table*> Model::tables() const {
    std::vector<Table*> all(kinds_.size());
    std::ranges::transform(kinds_, all.begin(), &Agents::table_);
    return all;
}

void Model::dropOthersAgents() {
    const auto hasCommonRows = [](const Agents* kind) { return kind->table_->rows() > kind->ownRows_; };
    if (!spread_ || (!isWhole_ && std::ranges::none_of(kinds_, hasCommonRows))) return;
    if (!borderland_) peers().requireAlone("a model with no grid or plane");
    for (Agents* kind : kinds_) {
        Table& table = *kind->table_;
        if (!borderland_->holds(table)) peers().requireAlone(fmt::format("'{}', which has no place,", table.name()));
        kind->leaveSpace(kind->ownRows_);
        if (!peers().leads()) table.disown(table.rows() - kind->ownRows_);
        for (const Row row : borderland_->foreignRows(table)) table.dismiss(row);
    }
    isWhole_ = false;
    regroup();
}

void Model::regroup() {
    for (Agents* kind : kinds_) {
        kind->table_->commit(simulation_->workers());
        kind->ownRows_ = kind->table_->rows();
        kind->elsewhere_ = static_cast<Row>(peers().sum(kind->ownRows_) - kind->ownRows_);
        kind->restamp();
    }
}

void Model::shareOut(bool mayBalance) {
    dropOthersAgents();
    borderland_->splitFields();
    if (!mayBalance) return;
    borderland_->sendHome(tables(), true);
    regroup();
}

void Model::shareOutLoaded() {
    for (Agents* kind : kinds_) {
        kind->leaveSpace(0);
        kind->ownRows_ = kind->table_->rows();
    }
    isWhole_ = false;
    shareOut(true);
}

void Model::openHalo() {
    dropOthersAgents();
    borderland_->openHalo(tables());
    for (Agents* kind : kinds_) {
        Table& table = *kind->table_;
        kind->elsewhere_ -= table.rows() - kind->ownRows_;
        table.sortById(simulation_->workers());
        kind->ghosts_ = borderland_->foreignRows(table);
        if (ticking_) kind->veterans_ = std::ranges::lower_bound(table.ids(), firstNewborn_) - table.ids().begin();
        kind->enterSpace();
    }
}

void Model::closeHalo() {
    for (Agents* kind : kinds_) {
        kind->leaveSpace(0);
        for (const Row row : std::exchange(kind->ghosts_, {})) kind->table_->dismiss(row);
    }
    borderland_->sendHome(tables(), false);
    regroup();
}

void Model::runWithGhosts(const std::function<void()>& rules) {
    // Nobody says how far a rule looks. But rules change only drafts, so they can be run again with a wider halo.
    for (;; closeHalo()) {
        openHalo();
        std::exception_ptr failure;
        try {
            rules();
        } catch (...) {
            failure = std::current_exception();
        }
        if (borderland_->wasTooNarrow()) continue;
        if (failure) std::rethrow_exception(failure);
        return;
    }
}

}  // namespace orrery
