#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <orrery/engine/agents.h>
#include <orrery/engine/id_hash.h>

#include "engine/borderland.h"
#include "engine/claims.h"

namespace orrery {

/// A Model on several ranks. Between updates an agent is on one rank only.
///
/// For a simultaneous update a rank's tables get ghosts, copies of the rows in its halo, so that every query finds what
/// it would in one process. All other code runs on every rank alike, and so works on common rows, which all ranks have:
/// the agents that it adds, and those that it borrows from their owners. They lie after a table's own rows.
class ModelRanks {
public:
    explicit ModelRanks(Model& model);

    [[nodiscard]] Model& model() const { return *model_; }

    template <class Land>
    Land& add(std::unique_ptr<Land> land) {
        return static_cast<Land&>(**lands_.insert(lands_.begin(), std::move(land)));
    }
    /// Null if there is none.
    template <class Land>
    [[nodiscard]] Land* land() const {
        for (const auto& each : lands_) {
            if (auto* found = dynamic_cast<Land*>(each.get())) return found;
        }
        return nullptr;
    }

    // Dealing

    /// Leaves each common row with its owner only, which ends all handles.
    void keepOwn();
    /// The same, when a tick has ended or the model is `fresh`. It may also move the borders.
    void shareOut(bool fresh);
    void shareOutLoaded();
    void beginTick();
    /// Before a common row is added.
    void expectNewcomer(const Agents& kind);
    /// Before a search outside a rule. Throws CannotSpread unless the model is whole, and keeps it so during set-up.
    void expectSearch(std::string_view what);

    // Simultaneous updates

    /// Runs `rules`, and then `commit`, with ghosts in the tables.
    void update(Model::Changing what, const std::function<void()>& rules, const std::function<void()>& commit);
    /// For a rule that may read any of a kind, on any worker. Unless all are in sight it throws, to end a rule that
    /// will be run again.
    static void lookAtAll(const Agents& kind);
    [[nodiscard]] bool hasGhosts() const { return hasGhosts_; }

    /// Adds up what each rank counts among its own agents.
    [[nodiscard]] Row count(const Agents& kind, const std::function<Row(Row, Row)>& countRows);
    [[nodiscard]] bool isCounting() const { return isCounting_; }

    // Borrowing

    /// As the kind's calls, once no rank has all the agents.
    [[nodiscard]] Agent find(const Agents& kind, Id id);
    [[nodiscard]] Agent pick(const Agents& kind, Random& random);

    /// Takes out the claims for meetings that this rank cannot hold alone: those on another's agent, and those that
    /// must wait because one of their two agents has such a meeting first. The rest touch nobody whom those have
    /// changed.
    [[nodiscard]] std::vector<SharedClaim> takeShared(const Agents& kind, const Agents& targets,
                                                      std::vector<FiledClaim>& claims) const;
    /// Settles all ranks' claims on every rank. `own` are in order of their lots.
    void settle(Agents& kind, std::span<const SharedClaim> own, const Agents::Settle& settle);
    /// Before the event of an agent.
    void expectEventOf(Id owner);

    /// Counts the rounds of claims and events, and says what the present one is about, so that a field can fetch the
    /// likely cells at once.
    [[nodiscard]] std::uint64_t round() const { return round_; }
    [[nodiscard]] std::span<const SharedClaim> claims() const { return claims_; }
    void forEachCommonRow(const Borderland& land, const std::function<void(const Table&, Row)>& visit) const;

private:
    /// So many agents of a kind are common at once, as they are set up, or in a round of claims or events.
    static constexpr Row kRound = Row{1} << 18;
    /// Kept free in each table, since finding an agent must not move the columns.
    static constexpr Row kLoanRoom = Row{1} << 14;

    [[nodiscard]] const Peers& peers() const { return model_->peers(); }
    [[nodiscard]] std::span<Agents* const> kinds() const { return model_->kinds_; }
    [[nodiscard]] Borderland& landOf(const Agents& kind) const;

    /// After rows have come or gone.
    void regroup();
    void sendHome(Agents& kind) const;
    void requireAgreement() const;
    void openHalo();
    void closeHalo();
    [[nodiscard]] bool wasTooNarrow();
    /// Runs `work`, which changes nothing. False if it must be run again, because it has looked too far on some rank.
    [[nodiscard]] bool seesEnough(const std::function<void()>& work);

    [[nodiscard]] bool mayBeElsewhere(Id id) const;
    /// Makes those of the ids that live common, whatever their kinds.
    void borrow(std::span<const Id> ids);
    void beginRound(std::span<const Id> ids);
    [[nodiscard]] Id nthId(const Agents& kind, Row rank) const;

    Model* model_;
    std::vector<std::unique_ptr<Borderland>> lands_;  ///< The last takes those who have no place.
    Id firstNewborn_ = kNoId;
    bool isCounting_ = false;
    bool hasGhosts_ = false;
    bool wasSearched_ = false;
    IdHash<bool> asked_;  ///< Since the last regroup(). Each is a common row, or nobody.
    std::uint64_t round_ = 0;
    std::vector<SharedClaim> claims_;
    std::vector<Id> eventOwners_;  ///< Of this tick, in order.
    std::size_t nextEvent_ = 0;
    std::size_t eventsBorrowed_ = 0;
};

}  // namespace orrery
