#include <orrery/engine/model.h>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include <orrery/engine/agents.h>
#include <orrery/engine/property.h>

#include "engine/model_ranks.h"

namespace orrery {

Model::Model(Simulation& simulation, Parameters& parameters)
    : Part("(model)"), simulation_(&simulation), parameters_(&parameters) {
    if (simulation.peers().several()) spread_ = std::make_unique<ModelRanks>(*this);
    scratch(*this);
}

Model::~Model() = default;

Parameters& Model::parameters() const {
    if (parameters_ == nullptr) throw std::logic_error("declare a parameter as a member of the model or in setUp()");
    return *parameters_;
}

void Model::start(std::span<const std::byte> whole) {
    setUp();
    if (spread_) spread_->shareOut(true);
    parameters_ = nullptr;
    simulation_->setTick([this] { tick(); });
    plain_.watch(whole);
}

void Model::addMeasure(std::string name, std::function<Number()> read) {
    requireNoTick(name);
    const auto readOnly = [this, during = fmt::format("the measure '{}'", name), read = std::move(read)] {
        const auto turnover = [this] {
            std::uint64_t sum = simulation_->nextId();
            for (const Agents* kind : kinds_) sum += kind->table().removed();
            return sum;
        };
        // Of several ranks, one may lend another its rows.
        const std::uint64_t before = spread_ ? 0 : turnover();
        Number value;
        withFixedVariables(during, [&] { value = read(); });
        if (!spread_ && turnover() != before) {
            throw std::logic_error(fmt::format("{} added or removed an agent, but may only read", during));
        }
        keepOwnAgents();
        return value;
    };
    simulation_->addMeasure(std::move(name), readOnly);
}

void Model::requireNoTick(const std::string& measure) const {
    if (ticking_) throw std::logic_error(fmt::format("declare '{}' in setUp(), not during a tick", measure));
}

void Model::requirePlainMembersUnchanged() const {
    const std::byte* change = plain_.firstChange();
    if (change == nullptr) return;
    // C++ keeps no names of members, so the nearest kind or property before it stands as a landmark.
    std::string place = "before the first kind of agent";
    std::size_t nearest = 0;
    const auto offer = [&](const void* member, const std::string& name) {
        const std::size_t offset = plain_.offsetOf(member);
        if (offset <= nearest || offset > plain_.offsetOf(change)) return;
        nearest = offset;
        place = fmt::format("after '{}'", name);
    };
    for (const Agents* kind : kinds_) {
        offer(kind, kind->table().name());
        for (const AnyProperty* property : kind->properties_) {
            offer(property, kind->table().name() + "." + property->column().name());
        }
    }
    throw ArchiveError(fmt::format(
        "a plain member of the model, declared {}, has changed since setUp(), and a snapshot cannot hold it: make it "
        "a variable(), as in `int& n = variable(\"n\", 0);`, or a property; if no tick needs what an earlier one left "
        "in "
        "it, call scratch(member) in setUp()",
        place));
}

void Model::tick() {
    if (ticking_) return;
    const auto turnOver = [this](bool intoTick) {
        ticking_ = intoTick;
        updates_ = 0;
        for (Agents* kind : kinds_) kind->turnOver(intoTick);
    };
    simulation_->stepTime();
    if (spread_) spread_->beginTick();
    turnOver(true);
    try {
        simulation_->fireTimers();
        step();
        if (spread_) spread_->shareOut(false);
    } catch (...) {
        turnOver(false);
        throw;
    }
    turnOver(false);
}

void Model::requireWhole(std::string_view what, std::string_view instead) const {
    if (isWhole()) return;
    constexpr std::string_view kSettingUp =
        " once setUp() has run a simultaneous update of agents, or has added over 262,144 of a kind";
    throw CannotSpread(fmt::format("{} cannot be spread over ranks{}; {}, or run this model as one process", what,
                                   parameters_ == nullptr ? "" : kSettingUp, instead));
}

void Model::withFixedVariables(std::string_view during, const std::function<void()>& work) const {
    ShortList<std::uint64_t> before;
    for (const Part* variable : variables_) before.push_back(variable->digest());
    work();
    for (std::size_t i = 0; i < before.size(); ++i) {
        if (variables_[i]->digest() == before[i]) continue;
        throw std::logic_error(
            fmt::format("'{}' was changed in {}, which may only read it: set a property, and take "
                        "its sum(), min() or max()",
                        variables_[i]->name(), during));
    }
}

void Model::requireTogether(std::string_view what) const {
    if (!spread_ || (phase_ == Phase::Sequential && !spread_->isCounting())) return;
    std::string_view where = "the test of a count()";
    if (isSimultaneous()) where = "a rule";
    if (isMeeting()) where = "a meeting";
    throw CannotSpread(fmt::format(
        "{} inside {} cannot be spread over ranks; do it beforehand, or run this model as one process", what, where));
}

void Model::keepOwnAgents() const {
    if (spread_) spread_->keepOwn();
}

std::uint64_t Model::digest() const {
    keepOwnAgents();
    return 0;
}

void Model::save(Archive& archive) const {
    if (ticking_) archive.refuse("a model cannot be saved during a tick");
    keepOwnAgents();
    requirePlainMembersUnchanged();
}

void Model::load(const Archive& archive) {
    if (ticking_) archive.refuse("a model cannot be loaded during a tick");
    requirePlainMembersUnchanged();
}

void Model::afterLoad() {
    // Each kind checks the rows that it has been given as if there were no others.
    isWhole_ = true;
    for (Agents* kind : kinds_) kind->share_.elsewhere = 0;
    for (Agents* kind : kinds_) {
        kind->idIndex_.discard();
        kind->turnOver(false);
        kind->loaded();
    }
    if (spread_) spread_->shareOutLoaded();
}

void Model::shuffled(std::initializer_list<Agents*> kinds, const std::function<void(Agent)>& rule) const {
    requireWhole("a sequential update", "use simultaneously()");
    std::vector<std::pair<Agents*, Row>> order;
    for (Agents* kind : kinds) {
        if (std::ranges::count(kinds, kind) > 1) {
            throw std::invalid_argument(fmt::format("shuffled() was given '{}' twice", kind->table().name()));
        }
        for (Row row = 0; row < kind->actors(); ++row) order.emplace_back(kind, row);
    }
    random().shuffle(order);
    for (const auto& [kind, row] : order) {
        for (Agents* each : kinds) each->table_->makeRoom(Agents::kBirthRoom);
        if (kind->table_->alive(row)) rule(kind->at(row));
    }
}

void Model::updateAtOnce(Changing what, const std::function<void(const Draws&)>& rules,
                         const std::function<void(const Draws&)>& commit) {
    requireSequential();
    const std::uint64_t seed = combine(simulation_->seed(), updates_++);
    const auto runRules = [&] {
        for (Agents* kind : kinds_) {
            if (kind->watched()) kind->refreshIndex();
            kind->narrowPicks();
        }
        const auto runAll = [&] { rules({seed, time(), Purpose("turns")}); };
        inPhase(Phase::Simultaneous, std::cref(runAll));
    };
    const auto commitDrafts = [&] { commit({seed, time(), Purpose("claims")}); };
    if (spread_) {
        simulation_->onOwnShare([&] { spread_->update(what, runRules, commitDrafts); });
    } else {
        runRules();
        commitDrafts();
    }
}

void Model::inPhase(Phase phase, const std::function<void()>& work) {
    const auto enter = [&](Phase next) {
        phase_ = next;
        if (phase != Phase::Simultaneous) return;
        for (Agents* kind : kinds_) kind->allowChanges(next == Phase::Sequential);
    };
    const std::uint64_t stream = simulation_->stream().state();
    enter(phase);
    try {
        withFixedVariables(isMeeting() ? "a meeting" : "a simultaneous rule", work);
        // A grid draws its steps without asking.
        if (simulation_->stream().state() != stream) refuseSharedChange();
    } catch (...) {
        enter(Phase::Sequential);
        throw;
    }
    enter(Phase::Sequential);
}

void Model::refuseSharedChange() const {
    if (isMeeting()) {
        throw std::logic_error(
            "a meeting changes only its two agents, and draws no random numbers: do the rest in a rule, or settle the "
            "claims with simultaneously(rule, settle)");
    }
    throw std::logic_error(
        "in a simultaneous update an agent changes only itself: draw from its Turn's random(), read fields with at(), "
        "and claim() the rest");
}

}  // namespace orrery
