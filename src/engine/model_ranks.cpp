// Which rank has which agent, and the ghosts of a simultaneous update.

#include "engine/model_ranks.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <exception>
#include <stdexcept>
#include <utility>

namespace orrery {
namespace {

/// Agents with no place are dealt by id, and see nobody else unless they look at all.
class Nowhere final : public Borderland {
public:
    [[nodiscard]] bool holds(const Table& /*table*/) const override { return true; }
    [[nodiscard]] Table::Homes homesOf(const Table& table) const override {
        return [&table](Row row) { return static_cast<int>(mix(table.ids()[row]) % table.peers().count()); };
    }
};

void addAllAsGhosts(Table& table) {
    Parcel own;
    for (Row row = 0; row < table.rows(); ++row) table.pack(row, own);
    Parcels parcels(table.peers().count(), own);
    parcels[table.peers().rank()] = {};
    table.peers().deliver(std::move(parcels), [&](Parcel& parcel) { table.unpack(parcel, Table::Seat::Last); });
}

}  // namespace

std::vector<Row> Borderland::foreignRows(const Table& table) const {
    const Table::Homes homeOf = homesOf(table);
    std::vector<Row> rows;
    for (Row row = 0; row < table.rows(); ++row) {
        if (table.alive(row) && homeOf(row) != table.peers().rank()) rows.push_back(row);
    }
    return rows;
}

ModelRanks::ModelRanks(Model& model) : model_(&model) { add(std::make_unique<Nowhere>()); }

Borderland& ModelRanks::landOf(const Agents& kind) const {
    return **std::ranges::find_if(lands_, [&](const auto& land) { return land->holds(kind.table()); });
}

void ModelRanks::keepOwn() {
    const auto hasCommonRows = [](const Agents* kind) { return kind->table_->rows() > kind->share_.ownRows; };
    if (!model_->isWhole_ && std::ranges::none_of(kinds(), hasCommonRows)) return;
    for (Agents* kind : kinds()) {
        kind->leaveSpace(kind->share_.ownRows);
        for (const Row row : landOf(*kind).foreignRows(*kind->table_)) kind->table_->dismiss(row);
    }
    model_->isWhole_ = false;
    regroup();
}

void ModelRanks::regroup() {
    std::vector<std::uint64_t> sums;
    for (const Agents* kind : kinds()) sums.insert(sums.end(), {kind->table_->count(), kind->table_->removed()});
    peers().sumEach(sums);
    auto sum = sums.begin();
    for (Agents* kind : kinds()) {
        Table& table = *kind->table_;
        table.commit(model_->simulation().workers());
        table.makeRoom(2 * kLoanRoom);
        kind->share_.ownRows = table.rows();
        kind->share_.elsewhere = static_cast<Row>(*sum++ - table.rows());
        kind->share_.removed = *sum++;
        kind->restamp();
    }
    IdHash<bool>().swap(asked_);
}

void ModelRanks::sendHome(Agents& kind) const {
    const Borderland& land = landOf(kind);
    kind.table_->send(land.foreignRows(*kind.table_), land.homesOf(*kind.table_));
}

void ModelRanks::requireAgreement() const {
    Simulation& simulation = model_->simulation();
    std::vector<std::uint64_t> own{simulation.stream().state(), simulation.nextId()};
    for (const Part* variable : model_->variables_) own.push_back(variable->digest());
    // Unless all ranks have the same, the sum of the hashes is no rank's own times their count.
    std::ranges::transform(own, own.begin(), [](std::uint64_t value) { return mix(value); });
    std::vector<std::uint64_t> sums = own;
    peers().sumEach(sums);
    for (std::size_t i = 0; i < own.size(); ++i) {
        if (sums[i] == own[i] * peers().count()) continue;
        const std::array<std::string, 2> engines{"the random numbers", "the agents added"};
        throw CannotSpread(fmt::format(
            "the ranks disagree about {}: a rule or the test of a count() must not change anything outside its agent",
            i < engines.size() ? engines.at(i) : "'" + model_->variables_[i - engines.size()]->name() + "'"));
    }
}

void ModelRanks::shareOut(bool fresh) {
    requireAgreement();
    keepOwn();
    bool moved = fresh;
    for (const auto& land : lands_) {
        std::vector<Table*> tables;
        for (const Agents* kind : kinds()) {
            if (&landOf(*kind) == land.get()) tables.push_back(kind->table_);
        }
        moved |= land->rebalance(tables, fresh);
    }
    if (moved) {
        for (Agents* kind : kinds()) sendHome(*kind);
        regroup();
    }
    if (model_->ticking_) beginTick();
}

void ModelRanks::shareOutLoaded() {
    for (Agents* kind : kinds()) {
        kind->leaveSpace(0);
        kind->share_.ownRows = kind->table_->rows();
    }
    model_->isWhole_ = false;
    shareOut(true);
    beginTick();
}

void ModelRanks::beginTick() {
    keepOwn();
    for (Agents* kind : kinds()) kind->share_.removedBefore = kind->share_.removed;
    firstNewborn_ = model_->simulation().nextId();
    eventOwners_.clear();
    nextEvent_ = eventsBorrowed_ = 0;
}

void ModelRanks::expectNewcomer(const Agents& kind) {
    model_->requireTogether("adding an agent");
    // So that no rank holds all of a large population as it is set up. A set-up that searches it needs all, though.
    const bool settingUp = model_->parameters_ != nullptr;
    if (settingUp && !wasSearched_ && kind.table_->rows() - kind.share_.ownRows >= kRound) keepOwn();
    if (!model_->isWhole_ && kind.table_->room() < kLoanRoom) kind.table_->makeRoom(2 * kLoanRoom);
}

void ModelRanks::expectSearch(std::string_view what) {
    model_->requireWhole(what);
    wasSearched_ = true;
}

void ModelRanks::openHalo() {
    hasGhosts_ = true;
    for (Agents* kind : kinds()) {
        Table& table = *kind->table_;
        if (kind->share_.allInSight) {
            addAllAsGhosts(table);
        } else {
            landOf(*kind).addGhosts(table);
        }
        kind->share_.elsewhere -= table.rows() - kind->share_.ownRows;
        table.sortById(model_->simulation().workers());
        kind->share_.ghosts = landOf(*kind).foreignRows(table);
        if (model_->ticking_) {
            kind->veterans_ = std::ranges::lower_bound(table.ids(), firstNewborn_) - table.ids().begin();
        }
        kind->enterSpace(0);
    }
}

void ModelRanks::closeHalo() {
    for (Agents* kind : kinds()) {
        kind->leaveSpace(0);
        for (const Row row : std::exchange(kind->share_.ghosts, {})) kind->table_->dismiss(row);
        sendHome(*kind);
    }
    hasGhosts_ = false;
    regroup();
}

void ModelRanks::lookAtAll(const Agents& kind) {
    if (kind.share_.allInSight || kind.model_->isWhole_) return;
    kind.share_.allWanted.store(true, std::memory_order_relaxed);
    throw std::out_of_range("a rule has looked beyond the halo");
}

bool ModelRanks::wasTooNarrow() {
    std::vector<std::uint64_t> wanted;
    for (const Agents* kind : kinds()) wanted.push_back(kind->share_.allWanted.exchange(false) ? 1 : 0);
    peers().sumEach(wanted);
    bool narrow = false;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
        if (wanted[i] > 0) narrow = kinds()[i]->share_.allInSight = true;
    }
    for (const auto& land : lands_) narrow |= land->wasTooNarrow();
    return narrow;
}

bool ModelRanks::seesEnough(const std::function<void()>& work) {
    std::exception_ptr failure;
    try {
        work();
    } catch (...) {
        failure = std::current_exception();
    }
    if (wasTooNarrow()) return false;
    if (failure) std::rethrow_exception(failure);
    return true;
}

void ModelRanks::update(Model::Changing what, const std::function<void()>& rules, const std::function<void()>& commit) {
    // While each rank has all the agents, cells need no ghosts.
    const bool withGhosts = what == Model::Changing::Agents || !model_->isWhole_;
    if (withGhosts) keepOwn();
    // Nobody says how far a rule looks. But rules change only drafts, so they can be run again with a wider halo.
    while (true) {
        for (const auto& land : lands_) land->openHalo();
        if (withGhosts) openHalo();
        if (seesEnough(rules)) break;
        if (withGhosts) closeHalo();
    }
    // Only here are births and deaths each rank's own.
    for (const Agents* kind : kinds()) kind->table_->setEchoing(false);
    commit();
    for (const Agents* kind : kinds()) kind->table_->setEchoing(!peers().leads());
    if (withGhosts) closeHalo();
}

Row ModelRanks::count(const Agents& kind, const std::function<Row(Row, Row)>& countRows) {
    model_->requireTogether("count(test)");
    Simulation& simulation = model_->simulation();
    Row own = 0;
    const auto countOwn = [&] {
        own = countRows(0, kind.share_.ownRows);
        const Table::Homes homeOf = landOf(kind).homesOf(kind.table());
        for (Row row = kind.share_.ownRows; row < kind.table().rows(); ++row) {
            if (homeOf(row) == peers().rank()) own += countRows(row, row + 1);
        }
    };
    simulation.onOwnShare([&] {
        const std::uint64_t stream = simulation.stream().state();
        isCounting_ = true;
        while (!seesEnough([&] { model_->withFixedVariables("the test of a count()", countOwn); })) {
        }
        if (simulation.stream().state() != stream) model_->requireTogether("drawing from random()");
        isCounting_ = false;
    });
    return static_cast<Row>(peers().sum(own));
}

}  // namespace orrery
