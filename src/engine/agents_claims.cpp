// The two ways to settle the claims of a simultaneous update.

#include <orrery/engine/agents.h>

#include <stdexcept>
#include <utility>

#include "engine/claims.h"
#include "engine/model_ranks.h"

namespace orrery {

void Agents::runAndSettle(const Stretch& stretch, const Settle& settle) {
    ModelRanks* spread = model_->spread();
    std::vector<FiledClaim> claims;
    std::vector<SharedClaim> shared;
    const auto keep = [&](std::vector<FiledClaim>& filed) {
        if (!filed.empty() && !settle) {
            throw std::logic_error("an agent made a claim, but simultaneously() was given no function to settle it");
        }
        if (spread == nullptr) {
            claims = std::move(filed);
        } else {
            for (const FiledClaim& claim : filed) shared.push_back({claim.lot, table_->ids()[claim.row], claim.what});
        }
    };
    runSimultaneously(stretch, std::cref(keep));
    if (spread != nullptr && settle) spread->settle(*this, shared, settle);
    for (const FiledClaim& claim : claims) {
        if (table_->alive(claim.row)) settleClaim(at(claim.row), claim.what, settle);
    }
}

void Agents::settleClaim(Agent claimant, std::uint64_t what, const Settle& settle) {
    table_->makeRoom(kBirthRoom);
    settle(claimant, what);
}

void Agents::runAndMeet(const Stretch& stretch, const Agents& targets, const Meet& meet) {
    if (!meet) throw std::logic_error("simultaneously() was given targets, but no function for their meetings");
    ModelRanks* spread = model_->spread();
    std::vector<SharedClaim> shared;
    const auto meetHere = [&](std::vector<FiledClaim>& claims) {
        for (Agents* kind : model_->kinds_) kind->turnedOver();
        if (spread != nullptr) shared = spread->takeShared(*this, targets, claims);
        model_->inPhase(Model::Phase::Meeting, [&] {
            for (const FiledClaim& claim : claims) {
                const Row target = targets.table_->find(claim.what);
                if (target != kNoRow && table_->alive(claim.row)) meet(at(claim.row), targets.at(target));
            }
        });
    };
    runSimultaneously(stretch, std::cref(meetHere));
    if (spread == nullptr) return;
    spread->settle(*this, shared, [&](Agent claimant, Id claimed) {
        const Agent target = targets.find(claimed);
        if (target) model_->inPhase(Model::Phase::Meeting, [&] { meet(claimant, target); });
    });
}

}  // namespace orrery
