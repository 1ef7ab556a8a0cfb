#include <algorithm>
#include <cmath>
#include <functional>

#include <april/builtin.h>

#include "april/builtin/whole.h"

namespace april::builtin {
namespace {

/// Within ±1, and 0 for a NaN.
float heldToOne(float value) {
    const float belowOne = value < 1 ? value : 1;
    const float held = belowOne > -1 ? belowOne : -1;
    return std::isnan(value) ? 0 : held;
}

class Legs final : public BatchComponent {
public:
    Legs(Trait maxTurn, Trait maxSpeed) : maxTurn_(std::move(maxTurn)), maxSpeed_(std::move(maxSpeed)) {}

    void declare(Declaration& declaration) override {
        declaration.require(maxTurn_.isWithin(0, 1e6), "the greatest turn is from 0 to a million degrees");
        turn_ = declaration.trait(maxTurn_, "max_turn");
        speed_ = declaration.distance(maxSpeed_, "max_speed");
        outputs_ = declaration.slots(2);
    }

    void run(Chunk& chunk) const override {
        Chunk::Array<float> turns;
        Chunk::Array<float> steps;
        const auto steerAndPace = [&](auto maxTurn, auto maxSpeed) {
            orrery::forEachLane(
                chunk.size(),
                [maxTurn, maxSpeed, active = chunk.active().data(), steer = chunk.slot(outputs_, 0).data(),
                 pace = chunk.slot(outputs_, 1).data(), turns = turns.data(), steps = steps.data()](std::size_t i) {
                    const auto acts = static_cast<float>(active[i]);
                    turns[i] = heldToOne(steer[i]) * maxTurn(i) * acts;
                    steps[i] = (heldToOne(pace[i]) + 1) * (maxSpeed(i) / 2) * acts;
                });
        };
        chunk.withValues(turn_, [&](auto maxTurn) {
            chunk.withValues(speed_, [&](auto maxSpeed) { steerAndPace(maxTurn, maxSpeed); });
        });
        chunk.turn(turns.data());
        chunk.go(steps.data());
    }

    void explain(const Chunk&, orrery::Faculty& faculty) const override { faculty.labels = {"turn", "speed"}; }

private:
    Trait maxTurn_;
    Trait maxSpeed_;
    Locus turn_;
    Locus speed_;
    Slots outputs_;
};

/// An actuator that files a wish whenever it acts.
template <class Wish>
class Claimant final : public BatchComponent {
public:
    using Declare = std::function<Claim<Wish>(Declaration&)>;

    /// `parameter` names the wish, should it be a gene.
    Claimant(Trait wish, std::string parameter, Declare declare)
        : wish_(std::move(wish)), parameter_(std::move(parameter)), declare_(std::move(declare)) {}

    void declare(Declaration& declaration) override {
        claim_ = declare_(declaration);
        locus_ = declaration.trait(wish_, parameter_);
    }

    void run(Chunk& chunk) const override {
        const std::uint8_t* active = chunk.active().data();
        Wish* wishes = chunk.claim(claim_).data();
        if (locus_.gene) {
            for (std::size_t i = 0; i < chunk.size(); ++i) {
                const float value = active[i] != 0 ? chunk.value(locus_, i) : 0;
                wishes[i] = std::integral<Wish> ? static_cast<Wish>(wholeOf(value)) : static_cast<Wish>(value);
            }
        } else {
            orrery::forEachLane(chunk.size(), [wish = static_cast<Wish>(wish_.min()), active, wishes](std::size_t i) {
                wishes[i] = active[i] != 0 ? wish : Wish{};
            });
        }
    }

private:
    Trait wish_;
    std::string parameter_;
    Declare declare_;
    Claim<Wish> claim_;
    Locus locus_;
};

template <class Wish>
ComponentSpec claimant(const std::string& name, const Trait& wish, const std::string& parameter,
                       const typename Claimant<Wish>::Declare& declare) {
    return batchComponent<Claimant<Wish>>(name, wish, parameter, declare);
}

}  // namespace

ComponentSpec move(const Trait& maxTurn, const Trait& maxSpeed) {
    return batchComponent<Legs>("move", maxTurn, maxSpeed);
}

ComponentSpec graze(std::string on, const Trait& bite) {
    constexpr double kMost = orrery::EnergyField::kMaxCap;
    const Trait wish = bite.gene() ? bite : std::round(std::min(bite.min(), kMost));
    return claimant<std::uint32_t>("graze", wish, "bite", [on = std::move(on), wish](Declaration& declaration) {
        declaration.require(wish.isWithin(0, kMost), "a bite is from 0 to the most that a cell can hold");
        return declaration.claimsField(on);
    });
}

ComponentSpec hunt(std::string on, const Trait& chance) {
    return claimant<float>("hunt", chance, "chance", [on = std::move(on), chance](Declaration& declaration) {
        declaration.require(chance.isWithin(0, 1), "the chance is from 0 to 1");
        return declaration.claimsPrey(on);
    });
}

ComponentSpec divide() { return claimant<std::uint8_t>("divide", 1, "", &Declaration::claimsBirth); }

ComponentSpec mate(const Trait& reach) {
    return claimant<std::uint8_t>("mate", 1, "",
                                  [reach](Declaration& declaration) { return declaration.claimsMate(reach); });
}

}  // namespace april::builtin
