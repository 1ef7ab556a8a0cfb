#include "april/life/borders.h"

#include <algorithm>
#include <ranges>

#include "april/life/life.h"

namespace april {
namespace {

struct Ghost {
    Id id;
    float x;
    float y;
};

/// How far from where they begin the components' stage a kind's actors may look. Only actuators move them.
float sightOf(const Kind& kind) {
    float sight = 0;
    float moved = 0;
    for (const Role role : kRoles) {
        for (const Stage& stage : kind.stages[role]) {
            if (stage.looks) sight = std::max(sight, moved + stage.reach);
            if (role == Role::Actuator) moved += stage.reach;
        }
    }
    return sight;
}

}  // namespace

Borders::Borders(Life& life) : life_(&life), territory_(orrery::Territory::of(life.simulation)) {}

void Borders::openHalo() const {
    if (territory_ == nullptr) return;
    float reach = 0;
    for (const auto& kind : life_->kinds) reach = std::max(reach, sightOf(*kind));
    territory_->setReach(reach);
    for (orrery::EnergyField* field : life_->fields) {
        const auto readsIt = [field](const auto& kind) { return kind->fieldsRead.contains(field); };
        if (std::ranges::any_of(life_->kinds, readsIt)) territory_->fillHalo(*field);
    }
}

void Borders::closeHalo() const {
    if (territory_ != nullptr) territory_->setReach(0);
}

Points Borders::ghostsOf(const Kind& kind) const {
    Points ghosts;
    if (territory_ == nullptr) return ghosts;
    Points shown;
    for (const Row row : territory_->rowsNearBorders(*kind.table)) shown.add(kind, row);
    swapGhosts(shown, ghosts);
    return ghosts;
}

void Borders::swapGhosts(const Points& shown, Points& seen) const {
    territory_->showToWatchers(
        std::views::iota(std::size_t{0}, shown.ids.size()), [&](std::size_t i) { return shown.y[i]; },
        [&](std::size_t i, orrery::Parcel& parcel) { parcel.put(Ghost{shown.ids[i], shown.x[i], shown.y[i]}); },
        [&](orrery::Parcel& parcel) {
            const auto ghost = parcel.take<Ghost>();
            seen.add(ghost.id, ghost.x, ghost.y);
        });
}

void Borders::migrate() const {
    if (territory_ != nullptr) migrate(false);
}

void Borders::settle() const {
    if (territory_ == nullptr) return;
    migrate(true);
    life_->closeGaps();
}

void Borders::migrate(bool fresh) const {
    territory_->rebalance(life_->simulation, life_->tables(), fresh);
    for (const auto& kind : life_->kinds) {
        kind->reserveClaims(kind->table->rows());
        std::vector<orrery::Table::Luggage> claims;
        for (ClaimColumn& claim : kind->claims) claims.push_back({&claim.wishes, claim.rowBytes});
        kind->table->send(territory_->foreignRows(*kind->table), territory_->homesOf(*kind->table), claims);
        kind->claimRows = kind->table->rows();
    }
}

}  // namespace april
