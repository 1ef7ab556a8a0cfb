#include <orrery/engine/simulation.h>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace orrery {

Simulation::Simulation(std::uint64_t seed) { setSeed(seed); }

Simulation::~Simulation() {
    // A closure may use any part, and a part those added before it.
    if (timers_) timers_->clear();
    while (!parts_.empty()) parts_.pop_back();
}

void Simulation::advance() {
    if (timers_ && timers_->isFiring()) return;
    if (tick_) {
        tick_();
    } else {
        stepTime();
        fireTimers();
    }
}

Timers& Simulation::timers() {
    if (!timers_) timers_ = std::make_unique<Timers>(time_, peers_);
    return *timers_;
}

void Simulation::setSeed(std::uint64_t seed) {
    seed_ = seed;
    stream_ = draws(Purpose("stream")).of(kNoId);
}

Part& Simulation::adopt(std::unique_ptr<Part> part) {
    if (findPart(part->name()) != nullptr) {
        throw std::invalid_argument(fmt::format("the name '{}' is taken", part->name()));
    }
    part->peers_ = peers_;
    return *parts_.emplace_back(std::move(part));
}

void Simulation::runOnOwnShare(const std::function<void()>& work) {
    const bool nested = agreedFree_.has_value();
    try {
        if (nested) addUpLedgers();
        agreedFree_ = ledger_.free();
        work();
        addUpLedgers();
    } catch (const std::exception& failure) {
        peers_.fail(failure.what());
        throw;
    }
    if (!nested) agreedFree_.reset();
}

void Simulation::addUpLedgers() {
    const Energy free = *agreedFree_ + peers_.sum(ledger_.free() - *agreedFree_);
    if (free > ledger_.total()) throw std::invalid_argument("together the ranks take more energy than is free");
    ledger_ = Ledger(ledger_.total());
    ledger_.bookDrawn(ledger_.total() - free);
    agreedFree_ = free;
}

void Simulation::discard(const Part& part) {
    std::erase_if(parts_, [&](const std::unique_ptr<Part>& held) { return held.get() == &part; });
}

Part* Simulation::findPart(std::string_view name) const {
    const auto found = std::ranges::find(parts_, name, &Part::name);
    return found == parts_.end() ? nullptr : found->get();
}

void Simulation::addMeasure(std::string name, std::function<Number()> read, const Part* countsArrivalsIn) {
    auto readAside = [this, key = hashName(name), read = std::move(read)] {
        static constexpr Purpose kMeasures("measures");
        const Random stream = std::exchange(stream_, draws(kMeasures).of(key));
        try {
            const Number value = read();
            stream_ = stream;
            return value;
        } catch (...) {
            stream_ = stream;
            throw;
        }
    };
    measures_.push_back({std::move(name), std::move(readAside), countsArrivalsIn});
}

void Simulation::audit() const {
    Energy held = 0;
    for (const auto& part : parts_) held += part->energyHeld();
    if (held != ledger_.bound()) {
        throw std::logic_error(
            fmt::format("energy is not conserved at tick {}: the ledger has {} bound, but {} is held", time_,
                        ledger_.bound(), held));
    }
}

std::uint64_t Simulation::digest() const {
    std::uint64_t digest = timers_ ? timers_->digest() : 0;
    for (const auto& part : parts_) digest += combine(hashName(part->name()), part->digest());
    for (const std::uint64_t value : {time_, nextId_, seed_, stream_.state(), ledger_.total(), ledger_.free()}) {
        digest = combine(digest, value);
    }
    return digest;
}

}  // namespace orrery
