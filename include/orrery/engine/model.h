#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include <orrery/engine/agent.h>
#include <orrery/engine/archive.h>
#include <orrery/engine/parameters.h>
#include <orrery/engine/plain_members.h>
#include <orrery/engine/simulation.h>

namespace orrery {

class Agents;
class ModelRanks;

template <class T>
    requires std::is_arithmetic_v<T>
[[nodiscard]] Number toNumber(T value) {
    if constexpr (std::floating_point<T>) {
        return double{value};
    } else {
        return std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>{value};
    }
}

/// A number that belongs to a whole model rather than to an agent.
template <class T>
class Variable final : public Part {
public:
    Variable(std::string name, T initial) : Part(std::move(name)), value(initial) {}

    [[nodiscard]] std::uint64_t digest() const override { return hashBytes(0, std::as_bytes(std::span(&value, 1))); }
    void save(Archive& archive) const override { archive.put("value", value); }
    void load(const Archive& archive) override { archive.get("value", value); }

    T value;
};

/// The base of an agent-based model. Its members are its parameters, spaces and agents; setUp() peoples it and step()
/// is one tick. Keep what changes in properties, fields, networks and variables, where the digest and a run can see it.
class Model : public Part {
public:
    Model(Simulation& simulation, Parameters& parameters);
    ~Model() override;

    /// Makes a model of type M, sets it up, and makes it the simulation's tick.
    template <std::derived_from<Model> M>
    static M& create(Simulation& simulation, Parameters& parameters) {
        M& model = simulation.add<M>(simulation, parameters);
        static_cast<Model&>(model).start(PlainMembers::bytesOf(model));
        return model;
    }

    [[nodiscard]] Simulation& simulation() const { return *simulation_; }
    [[nodiscard]] Tick time() const { return simulation_->time(); }

    /// The random numbers of sequential code. In a simultaneous update, use the Turn's.
    [[nodiscard]] Random& random() const {
        requireSequential();
        return simulation_->stream();
    }

    /// Declares a parameter and returns its value. Only while the model is made and set up.
    template <class T>
    auto parameter(std::string_view name, const T& byDefault, ParameterRange range, std::string_view description) {
        return parameters().declare(name, byDefault, range, description);
    }
    template <class T>
    auto parameter(std::string_view name, const T& byDefault, std::string_view description) {
        return parameters().declare(name, byDefault, description);
    }
    [[nodiscard]] Parameters& parameters() const;

    /// Adds a column to a run's statistics. `read()` gives a number, and must change nothing; it may draw from
    /// random(). Throws std::logic_error during a tick.
    template <class Read>
    void measure(std::string name, Read read) {
        addMeasure(std::move(name), [read] { return toNumber(read()); });
    }

    /// Makes a number that is part of the state, and is measured under its name.
    template <class T>
    T& variable(const std::string& name, T initial) {
        requireNoTick(name);
        auto& part = simulation_->add<Variable<T>>(name, initial);
        variables_.push_back(&part);
        T& value = part.value;
        simulation_->addMeasure(name, [&value] { return toNumber(value); });
        return value;
    }

    /// Declares a member that may change although it is not saved, because no tick depends on what an earlier one left
    /// in it: a buffer, a log file.
    template <class T>
    void scratch(const T& member) {
        plain_.leaveOut(PlainMembers::bytesOf(member));
    }

    /// Ends the run after this tick.
    void finish(std::string reason) const {
        requireSequential();
        simulation_->finish(std::move(reason));
    }

    /// Like Agents::shuffled(), with several kinds in one order. Agents::owns() tells whose turn it is.
    /// Throws std::invalid_argument for a kind that is listed twice.
    void shuffled(std::initializer_list<Agents*> kinds, const std::function<void(Agent)>& rule) const;

    /// Throws std::logic_error in a simultaneous rule or a meeting, when nothing shared may change.
    void requireSequential() const {
        if (phase_ != Phase::Sequential) [[unlikely]]
            refuseSharedChange();
    }

    [[nodiscard]] bool isSimultaneous() const { return phase_ == Phase::Simultaneous; }
    [[nodiscard]] bool isMeeting() const { return phase_ == Phase::Meeting; }

    /// For spaces. Calls `rules(draws)` while nothing shared may change, perhaps more than once, and then `commit`,
    /// with the lots that settle contests.
    enum class Changing : std::uint8_t { Agents, Cells };
    void updateAtOnce(Changing what, const std::function<void(const Draws&)>& rules,
                      const std::function<void(const Draws&)>& commit);

    /// For spaces: null unless it is spread over ranks, and whether this one still has all the agents, as in setUp().
    [[nodiscard]] ModelRanks* spread() const { return spread_.get(); }
    [[nodiscard]] bool isWhole() const { return isWhole_; }
    /// Throws CannotSpread unless it is whole, and says what to do `instead`.
    void requireWhole(std::string_view what, std::string_view instead = "do it in the rule of simultaneously()") const;
    /// Throws CannotSpread in a rule, a meeting or a test, where each of several ranks goes its own way.
    void requireTogether(std::string_view what) const;

    /// The model's state is in the parts that it added.
    [[nodiscard]] std::uint64_t digest() const override;
    /// Both throw ArchiveError during a tick, or if a plain member has changed since setUp().
    void save(Archive& archive) const override;
    void load(const Archive& archive) override;
    void afterLoad() override;

protected:
    virtual void setUp() {}
    virtual void step() {}

private:
    friend class Agents;
    friend class ModelRanks;

    enum class Phase : std::uint8_t { Sequential, Simultaneous, Meeting };

    void start(std::span<const std::byte> whole);
    void addMeasure(std::string name, std::function<Number()> read);
    void requireNoTick(const std::string& measure) const;
    void requirePlainMembersUnchanged() const;
    void tick();
    /// Of several ranks, each is left with its own agents only, which ends all handles.
    void keepOwnAgents() const;
    /// Runs `work`, and throws std::logic_error if that has changed a variable.
    void withFixedVariables(std::string_view during, const std::function<void()>& work) const;
    /// The same, in another phase than the sequential.
    void inPhase(Phase phase, const std::function<void()>& work);
    [[noreturn]] void refuseSharedChange() const;

    Simulation* simulation_;
    Parameters* parameters_;
    std::vector<Agents*> kinds_;
    std::vector<const Part*> variables_;
    std::uint64_t updates_ = 0;  ///< Simultaneous ones in this tick: each has random numbers of its own.
    std::unique_ptr<ModelRanks> spread_;
    bool isWhole_ = true;
    bool ticking_ = false;
    Phase phase_ = Phase::Sequential;
    PlainMembers plain_;  ///< Last, so that there is no padding at the end for a derived model's members to lie in.
};

/// What `orrery::main` takes: `return orrery::main(argc, argv, orrery::build<MyModel>);`
template <std::derived_from<Model> M>
void build(Simulation& simulation, Parameters& parameters) {
    Model::create<M>(simulation, parameters);
}

}  // namespace orrery
