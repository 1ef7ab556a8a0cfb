#include "serve/viewer/families.h"

#include <utility>

namespace orrery::viewer {

void Families::start(std::shared_ptr<Simulation> simulation) {
    firstRecent_ = simulation->nextId();
    recent_.clear();
    recentFamilies_.clear();
    older_ = {};
    sizeToTidy_ = 0;
    follow(std::move(simulation));
}

void Families::follow(std::shared_ptr<Simulation> simulation) {
    leaveTables();
    simulation_ = std::move(simulation);
    for (Table* table : simulation_->all<Table>()) {
        if (!table->isObserved()) observed_.emplace_back(table)->setObserver(this);
    }
}

void Families::leaveTables() {
    for (Table* table : std::exchange(observed_, {})) table->setObserver(nullptr);
}

void Families::added(const Table&, std::span<const Id> ids, std::span<const Parents> parents) {
    if (parents.empty()) return;
    recent_.resize(simulation_->nextId() - firstRecent_);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (const Id place = ids[i] - firstRecent_; place < recent_.size()) recent_[place] = parents[i];
    }
}

Parents Families::parentsOf(Id id) const {
    if (id - firstRecent_ < recent_.size()) return recent_[id - firstRecent_];
    const Descent* descent = older_.find(id);
    return descent == nullptr ? Parents{} : descent->parents;
}

Id Families::familyOf(Id id) {
    traceRecent();
    return tracedFamilyOf(id);
}

Id Families::tracedFamilyOf(Id id) const {
    if (id - firstRecent_ < recentFamilies_.size()) return recentFamilies_[id - firstRecent_];
    const Descent* descent = older_.find(id);
    return descent == nullptr ? id : descent->family;
}

void Families::traceRecent() {
    for (std::size_t place = recentFamilies_.size(); place < recent_.size(); ++place) {
        const Id parent = recent_[place].first;
        recentFamilies_.push_back(parent == kNoId ? firstRecent_ + place : tracedFamilyOf(parent));
    }
}

void Families::tidy() {
    constexpr std::size_t kLeastToTidy = 1U << 16;
    if (recent_.size() < std::max(sizeToTidy_, kLeastToTidy)) return;
    // It goes over all the living, so it waits for three births for each of them.
    sizeToTidy_ = 0;
    for (const Table* table : simulation_->all<Table>()) sizeToTidy_ += std::size_t{3} * table->count();
    if (recent_.size() < sizeToTidy_) return;
    traceRecent();
    IdMap<Descent> living;
    for (const Table* table : simulation_->all<Table>()) {
        for (const Id id : table->ids()) {
            const Parents parents = id == kNoId ? Parents{} : parentsOf(id);
            if (parents.first != kNoId) living.insert(id, {parents, tracedFamilyOf(id)});
        }
    }
    older_ = std::move(living);
    firstRecent_ = simulation_->nextId();
    recent_.clear();
    recentFamilies_.clear();
}

}  // namespace orrery::viewer
