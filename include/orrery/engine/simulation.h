#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <orrery/engine/ledger.h>
#include <orrery/engine/part.h>
#include <orrery/engine/random.h>
#include <orrery/engine/table.h>
#include <orrery/engine/timers.h>
#include <orrery/engine/workers.h>

namespace orrery {

/// A model's own column in a run's statistics. Reading it must not change the state.
struct Measure {
    std::string name;
    std::function<Number()> read;
    /// If set, `read` gives a std::uint64_t: how many rows that table has gained which were not born.
    const Part* countsArrivalsIn = nullptr;
};

/// One world's clock, ids, energy, random numbers, threads and state. Use it from one thread at a time.
class Simulation {
public:
    explicit Simulation(std::uint64_t seed = 1);
    Simulation(const Simulation&) = delete;
    Simulation& operator=(const Simulation&) = delete;
    ~Simulation();

    [[nodiscard]] Tick time() const { return time_; }
    /// Moves the clock and nothing else.
    void stepTime() { ++time_; }

    /// Says what a whole tick is, the clock included. It is how a runner drives a model that it does not know.
    void setTick(std::function<void()> tick) { tick_ = std::move(tick); }
    /// Runs one tick. Inside a timer's action it does nothing.
    void advance();

    /// Scheduled events, in ticks.
    [[nodiscard]] Timers& timers();
    /// Fires the timers that are due at time(): a tick begins with `stepTime(); fireTimers();`. If any throw, the rest
    /// still fire, and then the first exception is rethrown.
    void fireTimers() {
        if (!timers_) return;
        if (peers_.several()) {
            timers_->fireOnAllRanks();
        } else {
            timers_->fire();
        }
    }

    /// Asks whoever drives the simulation to end after this tick; `reason` is reported as how the run ended.
    void finish(std::string reason) { finishReason_ = std::move(reason); }
    /// Empty until finish().
    [[nodiscard]] const std::string& finishReason() const { return finishReason_; }

    /// Takes `count` consecutive ids and returns the first.
    Id takeIds(std::uint64_t count = 1) { return std::exchange(nextId_, nextId_ + count); }
    [[nodiscard]] Id nextId() const { return nextId_; }

    [[nodiscard]] std::uint64_t seed() const { return seed_; }
    /// Also restarts stream().
    void setSeed(std::uint64_t seed);
    /// This tick's random numbers for one purpose; safe on workers.
    [[nodiscard]] Draws draws(Purpose purpose) const { return {seed_, time_, purpose}; }
    /// For sequential code, on the calling thread only.
    [[nodiscard]] Random& stream() { return stream_; }

    [[nodiscard]] Ledger& ledger() { return ledger_; }
    [[nodiscard]] const Ledger& ledger() const { return ledger_; }
    /// Throws std::logic_error unless the parts hold exactly what the ledger says is bound.
    void audit() const;

    /// The ranks that it is spread over; see Peers::Invitation. Each has the same clock, ids and ledger.
    [[nodiscard]] const Peers& peers() const { return peers_; }
    /// Runs `work`, in which each rank books only what its own rows and cells take and give. Then the ledger is of the
    /// whole world again. If it throws on one rank, it does on all.
    template <class Work>
    void onOwnShare(const Work& work) {
        if (peers_.several()) {
            runOnOwnShare(std::cref(work));
        } else {
            work();
        }
    }

    [[nodiscard]] const Workers& workers() const { return workers_; }
    /// 0 means all that are available, which is the default. Never changes a result.
    void setThreads(int threads) { workers_ = Workers(threads); }

    /// Makes a part that lives as long as the simulation. Throws std::invalid_argument if its name is taken.
    template <std::derived_from<Part> P, class... Args>
    P& add(Args&&... args) {
        return static_cast<P&>(adopt(std::make_unique<P>(std::forward<Args>(args)...)));
    }

    /// The same, for a part that is made already.
    Part& adopt(std::unique_ptr<Part> part);
    /// Destroys a part that nothing uses any more.
    void discard(const Part& part);

    /// Null unless there is a part of that name and type.
    template <class P = Part>
    [[nodiscard]] P* find(std::string_view name) const {
        return dynamic_cast<P*>(findPart(name));
    }

    /// The parts of a type, in the order they were added.
    template <class P = Part>
    [[nodiscard]] std::vector<P*> all() const {
        std::vector<P*> found;
        for (const auto& part : parts_) {
            if (auto* typed = dynamic_cast<P*>(part.get())) found.push_back(typed);
        }
        return found;
    }

    /// While `read` runs, stream() gives numbers of the measure's own, so that looking never changes the history.
    void addMeasure(std::string name, std::function<Number()> read, const Part* countsArrivalsIn = nullptr);
    [[nodiscard]] std::span<const Measure> measures() const { return measures_; }

    /// A hash of the whole state: the same on any thread count, instruction set and compiler, observed or not.
    [[nodiscard]] std::uint64_t digest() const;

    /// Between ticks. The archive borrows the columns, so use it before the state changes. Throws ArchiveError, with
    /// its name, for state that cannot be saved.
    void save(Archive& archive) const;
    /// Fills a simulation that was built as the saved one was. Throws ArchiveError for what does not fit, and the
    /// simulation is then good only for another load().
    void load(const Archive& archive);

private:
    [[nodiscard]] Part* findPart(std::string_view name) const;
    void runOnOwnShare(const std::function<void()>& work);
    void addUpLedgers();

    Tick time_ = 0;
    Id nextId_ = 1;
    std::uint64_t seed_ = 0;
    Random stream_{0};
    Ledger ledger_;
    Peers peers_ = Peers::Invitation::accept();
    std::optional<Energy> agreedFree_;  ///< Inside onOwnShare(): what was free before this rank's own bookings.
    Workers workers_;
    std::vector<std::unique_ptr<Part>> parts_;
    std::vector<Measure> measures_;
    std::unique_ptr<Timers> timers_;  ///< Made on first use.
    std::function<void()> tick_;
    std::string finishReason_;
};

}  // namespace orrery
