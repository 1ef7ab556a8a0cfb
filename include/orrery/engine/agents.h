#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <string>
#include <vector>

#include <orrery/engine/agent.h>
#include <orrery/engine/buffer.h>
#include <orrery/engine/lazy.h>
#include <orrery/engine/model.h>
#include <orrery/engine/short_list.h>
#include <orrery/engine/table.h>

namespace orrery {

class AnyProperty;
struct FiledClaim;

using AgentList = ShortList<Agent>;

/// All the agents of one kind, kept in a Table. Derive from it, or from a kind that lives in a space, and give it a
/// Property for each thing that an agent has.
///
/// In every update the dead do not act, and an agent added during a tick first acts in the next.
class Agents {
public:
    /// A reference to a property outlives at least this many births in the turn of an agent of its kind.
    static constexpr Row kBirthRoom = 256;

    using Settle = std::function<void(Agent, std::uint64_t)>;
    using Meet = std::function<void(Agent, Agent)>;

    Agents(Model& model, std::string name);
    Agents(const Agents&) = delete;
    Agents& operator=(const Agents&) = delete;
    virtual ~Agents();

    [[nodiscard]] Model& model() const { return *model_; }
    [[nodiscard]] const Table& table() const { return *table_; }

    /// The living.
    [[nodiscard]] Row count() const { return model_->isWhole() ? table_->count() : countOnAllRanks(); }
    /// `test(Agent)` must change nothing.
    template <class Test>
    [[nodiscard]] Row count(const Test& test) const {
        return countOnEachRank([&](Row first, Row last) {
            Row passed = 0;
            for (Row row = first; row < last; ++row) passed += table_->alive(row) && test(at(row)) ? 1 : 0;
            return passed;
        });
    }

    /// Whether this is a current handle to one of this kind, dead or alive.
    [[nodiscard]] bool owns(ConstAgent agent) const { return agent.stamp() == stamp_; }
    [[nodiscard]] bool alive(ConstAgent agent) const { return table_->alive(rowToRead(agent)); }
    /// kNoId once it has been removed.
    [[nodiscard]] Id id(ConstAgent agent) const { return table_->ids()[rowToRead(agent)]; }
    /// Nobody, unless that id is alive and of this kind.
    [[nodiscard]] Agent find(Id id) const;
    /// Any of the living with equal chance; nobody if there are none.
    [[nodiscard]] Agent pick(Random& random) const;

    /// A new agent whose properties are zero.
    Agent add() { return admit(addRow()); }
    /// A new agent with the properties and place of `parent`. Throws std::logic_error if that has been removed.
    Agent clone(Agent parent) { return admit(copyRow(parent)); }
    /// At once, and harmless if repeated. Its properties can be read until the tick ends.
    void remove(Agent agent) {
        const Row row = rowToChange(agent);
        if (watched() && table_->alive(row)) leave(row);
        table_->remove(row);
        if (row != actor_) wary_ = othersDied_ = true;
        actor_ = select(row == actor_, kNoRow, actor_);
    }

    /// `if (condition) remove(agent)` without the branch, which costs more than a whole turn when it is a toss-up.
    void removeIf(bool condition, Agent agent) {
        const Row row = rowToChange(agent);
        if (watched() || row != actor_) [[unlikely]] {
            removeSlowlyIf(condition, agent);
            return;
        }
        table_->removeIf(condition, row);
        actor_ = select(condition, kNoRow, row);
    }
    /// Likewise for clone(). During a sequential update of this kind, the child is made when the update ends, from its
    /// parent's values then.
    void cloneIf(bool condition, Agent parent) {
        const Row row = rowToChange(parent);
        if (parentCount_ == parentRoom_ || row != actor_) [[unlikely]] {
            cloneSlowlyIf(condition, parent);
            return;
        }
        parents_[parentCount_] = row;
        parentCount_ += static_cast<Row>(condition);
    }

    /// Both take effect when the simultaneous update ends, births first; a child copies its parent's new values.
    void clone(Turn& parent) const { request(parent, Turn::Request::Kind::Birth); }
    void remove(Turn& agent) const { request(agent, Turn::Request::Kind::Death); }

    /// Calls `rule(Agent)` for each agent, oldest first. Each sees what those before it did.
    template <class Rule>
    [[gnu::flatten]] void inOrder(Rule rule) {
        const Sequence sequence(*this, false);
        const Row size = sequence.size;
        for (Row row = 0; row < size; ++row) {
            if (!wary_ || prepareTurn(row)) takeTurn(row, rule);
        }
        deliver();
    }

    /// The same in a fresh random order.
    template <class Rule>
    [[gnu::flatten]] void shuffled(Rule rule) {
        const Sequence sequence(*this, true);
        const Row* end = sequence.order.data() + sequence.size;
        for (const Row* next = sequence.order.data(); next < end; ++next) {
            if (wary_) [[unlikely]] {
                if (!sequence.fetched.empty() && end - next > kFetchAhead) {
                    sequence.fetch(next[kFetchAhead]);
                    fetchSurroundings(next[kFetchAhead / 3]);
                }
                if (!prepareTurn(*next)) continue;
            }
            takeTurn(*next, rule);
        }
        deliver();
    }

    /// Calls `rule(Turn&)` for all agents at once, on every core. Each reads the model as it was, and changes only
    /// itself. Then `settle(Agent, what)` is called for each claim of an agent that still lives, and may do anything.
    /// If a rule throws, nothing has changed.
    template <class Rule>
    void simultaneously(const Rule& rule, const Settle& settle = {}) {
        runAndSettle(stretchOf(rule), settle);
    }

    /// The same, where each claim is the id of one of `targets`. `meet(claimant, target)` is called for each claim of
    /// which both still live. It may change or remove only those two, so that each rank can hold its own meetings.
    template <class Rule>
    void simultaneously(const Rule& rule, const Agents& targets, const Meet& meet) {
        runAndMeet(stretchOf(rule), targets, meet);
    }

    /// Walks the living, oldest first: `for (Agent agent : kind)`. It does not reach those added on the way.
    class Iterator {
    public:
        using value_type = Agent;
        using difference_type = std::ptrdiff_t;

        Iterator() = default;
        explicit Iterator(const Agents& kind) : kind_(&kind), end_(kind.table_->rows()) { skipGaps(); }

        Agent operator*() const { return kind_->at(row_); }
        Iterator& operator++() {
            ++row_;
            skipGaps();
            return *this;
        }
        void operator++(int) { ++*this; }
        bool operator==(std::default_sentinel_t) const { return row_ == end_; }

    private:
        void skipGaps() {
            while (row_ < end_ && !kind_->table_->alive(row_)) ++row_;
        }

        const Agents* kind_ = nullptr;
        Row row_ = 0;
        Row end_ = 0;
    };
    [[nodiscard]] Iterator begin() const {
        if (!model_->isWhole()) [[unlikely]]
            prepareLoop();
        return Iterator(*this);
    }
    [[nodiscard]] static std::default_sentinel_t end() { return {}; }

    /// For spaces, and other code that works on rows. The last two throw std::logic_error for a handle that is not
    /// good here, with the reason.
    [[nodiscard]] Agent at(Row row) const { return handle(stamp_, row); }
    [[nodiscard]] static Agent sibling(Agent agent, Row row) { return handle(agent.stamp(), row); }
    [[nodiscard]] Row rowToRead(ConstAgent agent) const { return rowUnder(stamp_, agent); }
    [[nodiscard]] Row rowToChange(Agent agent) const { return rowUnder(stampToChange_, agent); }

protected:
    /// A child that a rule has asked for, at a site other than its parent's.
    struct Birth {
        Row parent;
        std::uint32_t site;
    };

    void requestBirth(Turn& parent, std::uint32_t site) const {
        request(parent, Turn::Request::Kind::BirthAtSite, site);
    }

    /// A new row is hidden from the space until admit(), so that its place can be set first.
    Row addRow() {
        model_->requireSequential();
        if (model_->spread() != nullptr) [[unlikely]]
            expectNewcomer();
        return table_->add(newId());
    }
    Row copyRow(Agent parent) {
        const Row row = rowOfParent(parent);
        model_->requireSequential();
        return table_->addCopy(newId(), row);
    }
    Agent admit(Row row) {
        if (watched()) enter(row);
        return at(row);
    }
    /// Takes back a new row that the space has no room for.
    void withdraw(Row row) { table_->remove(row); }

    /// While a space has an index of this kind, it watches, and is told of each row that enters or leaves.
    [[nodiscard]] bool watched() const { return watched_; }
    /// Workers may build two indexes at once, and so both call this.
    void setWatched(bool watched) const { std::atomic_ref(watched_).store(watched, std::memory_order_relaxed); }
    virtual void enter(Row /*row*/) {}
    virtual void leave(Row /*row*/) {}
    /// Beyond so many bytes of columns, a shuffled update fetches ahead. Short turns overlap by themselves, and are
    /// slowed by that while their rows are in any cache.
    [[nodiscard]] virtual std::size_t bytesWorthFetching() const { return std::size_t{8} << 20; }
    /// The turn of this row, in a large table, comes soon.
    virtual void fetchSurroundings(Row /*row*/) const {}
    /// Every row has been replaced from a snapshot. Call refuseLoaded() if one has no place in the space.
    virtual void loaded() {}
    [[noreturn]] void refuseLoaded() const;
    /// A tick begins or ends, and rows may have moved; or meetings begin. Drop random bits that were drawn ahead.
    virtual void turnedOver() {}
    /// A simultaneous update is about to replace the first `rows` rows by their drafts, which may still be changed.
    virtual void reviewDrafts(Row /*rows*/) {}
    /// Just before that, moves and births that want the same site are settled: those that lose are taken back.
    virtual void contestSites(Row /*rows*/, std::vector<Birth>& /*births*/, const Draws& /*ranks*/) {}
    /// Puts a new row in its place, and admits it.
    virtual void admitAt(Row /*row*/, std::uint32_t /*site*/) {}
    /// A simultaneous update begins, whose answers must not depend on the index's past. Only if it is watched().
    virtual void refreshIndex() {}
    /// Whether rows lie on lines of cells. Children are then numbered by their parents', so that each rank can number
    /// its own.
    [[nodiscard]] virtual bool hasLines() const { return false; }
    [[nodiscard]] virtual std::uint32_t lineOf(Row /*row*/) const { return 0; }
    /// In a model that is spread, the space keeps track of a rank's own rows only during a simultaneous update. It is
    /// told that those from `first` on enter or leave.
    virtual void enterSpace(Row /*first*/) {}
    virtual void leaveSpace(Row /*first*/) {}

private:
    friend class Model;
    friend class AnyProperty;
    friend class ModelRanks;

    using Stretch = std::function<void(Row, Row, const Draws&, std::vector<Turn::Request>&)>;

    static constexpr std::ptrdiff_t kFetchAhead = 24;

    /// One sequential update. It borrows the kind's working space, so that a rule may start another.
    struct Sequence {
        Sequence(Agents& kind, bool shuffle);
        Sequence(const Sequence&) = delete;
        Sequence& operator=(const Sequence&) = delete;
        ~Sequence();

        void fetch(Row row) const {
            for (const auto& [values, rowBytes] : fetched) __builtin_prefetch(values + (row * rowBytes));
        }

        struct Fetched {
            const std::byte* values;  ///< If the table grows this goes stale, which costs only time.
            std::size_t rowBytes;
        };

        Agents& kind;
        Row size;
        Buffer<Row> order;
        ShortList<Fetched, 16> fetched;
    };

    /// This rank's part of the kind, in a model that is spread.
    struct Share {
        Row elsewhere = 0;                ///< The living that are not in this table; it wraps around.
        Row ownRows = 0;                  ///< The common rows come after them.
        std::vector<Row> ghosts;          ///< In order.
        std::uint64_t removed = 0;        ///< On all ranks, common rows apart.
        std::uint64_t removedBefore = 0;  ///< The same, as the tick began.
        bool allInSight = false;          ///< Whether rules get every other rank's rows as ghosts.
        mutable std::atomic<bool> allWanted = false;
    };

    Id newId() {
        if (table_->room() <= kBirthRoom) wary_ = true;
        return model_->simulation().takeIds();
    }

    /// False if the agent is dead.
    bool prepareTurn(Row row) {
        table_->makeRoom(kBirthRoom);
        return !othersDied_ || table_->alive(row);
    }

    template <class Rule>
    void takeTurn(Row row, Rule& rule) {
        actor_ = row;
        rule(at(row));
    }

    static Agent handle(Stamp stamp, Row row) {
        Agent agent;
        agent.bits_ = (static_cast<std::uint64_t>(stamp) << 32) | row;
        return agent;
    }

    [[nodiscard]] Row rowUnder(Stamp stamp, ConstAgent agent) const {
        if (agent.stamp() != stamp) [[unlikely]]
            refuse(agent);
        return agent.row();
    }

    [[nodiscard]] Row rowOfParent(Agent parent) const {
        const Row row = rowToChange(parent);
        if (!table_->alive(row)) [[unlikely]]
            refuseRemovedParent();
        return row;
    }

    [[nodiscard]] Row actors() const { return std::min(table_->rows(), veterans_); }
    void removeSlowlyIf(bool condition, Agent agent);
    void cloneSlowlyIf(bool condition, Agent parent);
    void deliver();
    void addChildren(std::span<const Row> parents);
    void narrowPicks() const {
        if (survivors_.size() + table_->rows() - surveyed_ > (8ULL * table_->count()) + 64) [[unlikely]]
            listSurvivors();
    }
    void listSurvivors() const;
    void updateProperties();
    void allowChanges(bool allowed);
    void turnOver(bool intoTick);
    void restamp();
    void expectNewcomer() const;
    void prepareLoop() const;
    [[nodiscard]] Row countOnEachRank(const std::function<Row(Row, Row)>& countRows) const;
    [[nodiscard]] Row countOnAllRanks() const;
    void request(Turn& turn, Turn::Request::Kind kind, std::uint64_t what = 0) const {
        if (!owns(turn)) [[unlikely]]
            refuse(turn);
        turn.file(kind, what);
    }
    /// The rule for a stretch of rows, which must not outlive it.
    template <class Rule>
    [[nodiscard]] Stretch stretchOf(const Rule& rule) const {
        return [this, &rule](Row first, Row last, const Draws& draws, std::vector<Turn::Request>& requests) {
            const Id* ids = table_->ids().data();
            for (Row row = first; row < last; ++row) {
                if (ids[row] == kNoId) continue;
                Turn turn(at(row), draws.of(ids[row]), requests);
                rule(turn);
            }
        };
    }
    void runAndSettle(const Stretch& stretch, const Settle& settle);
    void runAndMeet(const Stretch& stretch, const Agents& targets, const Meet& meet);
    /// `takeClaims` is called last, while every row is still where the rules saw it.
    void runSimultaneously(const Stretch& stretch, const std::function<void(std::vector<FiledClaim>&)>& takeClaims);
    void runRules(const Stretch& stretch, const Draws& draws);
    void copyColumns(std::size_t first, std::size_t last, bool toDrafts);
    template <class Item, class ParentOf>
    void orderByLine(std::vector<Item>& births, const ParentOf& parentOf) const;
    void giveBirths(std::span<const Row> parents);
    void giveBirthsAtSites(std::span<const Birth> births);
    void settleClaim(Agent claimant, std::uint64_t what, const Settle& settle);
    [[noreturn]] void refuseRemovedParent() const;
    [[noreturn]] void refuse(ConstAgent agent) const;

    Model* model_;
    Table* table_;
    Stamp stamp_;
    Stamp stampToChange_;    ///< No handle has it during a simultaneous update.
    Row veterans_ = kNoRow;  ///< Rows from here on were added in this tick.
    Row actor_ = kNoRow;     ///< Whose turn it is, while it lives.
    bool wary_ = false;  ///< Whether a turn needs more than the rule: room made, a check for life, rows fetched ahead.
    bool othersDied_ = false;  ///< Other than in their own turns.
    mutable bool watched_ = false;
    mutable Lazy idIndex_;
    int sequences_ = 0;  ///< Sequential updates under way.
    Row parentCount_ = 0;
    Row parentRoom_ = 0;   ///< 0 outside a sequential update.
    Buffer<Row> parents_;  ///< Of the children that cloneIf() has promised.
    Buffer<Row> order_;
    Share share_;
    std::vector<AnyProperty*> properties_;
    std::vector<Bytes> drafts_;  ///< For each column, its values for after a simultaneous update.
    std::vector<std::vector<Turn::Request>> requests_;  ///< Of each stretch of rows.
    /// pick() draws from the rows from here on, and from those before that are listed. It is 0 until most have gone.
    mutable Row surveyed_ = 0;
    mutable std::vector<Row> survivors_;
};

}  // namespace orrery
