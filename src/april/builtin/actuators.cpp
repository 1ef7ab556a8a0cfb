#include <algorithm>
#include <functional>

#include <april/builtin.h>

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
    Legs(double maxTurn, double maxSpeed) : maxTurn_(maxTurn), maxSpeed_(maxSpeed) {}

    void declare(Declaration& declaration) override {
        declaration.require(maxTurn_ >= 0 && maxTurn_ <= 1e6, "the greatest turn is from 0 to a million degrees");
        maxSpeed_ = declaration.distance(maxSpeed_);
        outputs_ = declaration.slots(2);
    }

    void run(Chunk& chunk) const override {
        Chunk::Array<float> turns;
        Chunk::Array<float> steps;
        orrery::forEachLane(
            chunk.size(),
            [maxTurn = static_cast<float>(maxTurn_), halfSpeed = static_cast<float>(maxSpeed_ / 2),
             active = chunk.active().data(), steer = chunk.slot(outputs_, 0).data(),
             pace = chunk.slot(outputs_, 1).data(), turns = turns.data(), steps = steps.data()](std::size_t i) {
                const auto acts = static_cast<float>(active[i]);
                turns[i] = heldToOne(steer[i]) * maxTurn * acts;
                steps[i] = (heldToOne(pace[i]) + 1) * halfSpeed * acts;
            });
        chunk.turn(turns.data());
        chunk.go(steps.data());
    }

private:
    double maxTurn_;
    double maxSpeed_;
    Slots outputs_;
};

/// An actuator that files one fixed wish whenever it acts.
template <class Wish>
class Claimant final : public BatchComponent {
public:
    Claimant(Wish wish, std::function<Claim<Wish>(Declaration&)> declare) : wish_(wish), declare_(std::move(declare)) {}

    void declare(Declaration& declaration) override { claim_ = declare_(declaration); }

    void run(Chunk& chunk) const override {
        orrery::forEachLane(chunk.size(),
                            [wish = wish_, active = chunk.active().data(), wishes = chunk.claim(claim_).data()](
                                std::size_t i) { wishes[i] = active[i] != 0 ? wish : Wish{}; });
    }

private:
    Wish wish_;
    std::function<Claim<Wish>(Declaration&)> declare_;
    Claim<Wish> claim_;
};

template <class Wish>
ComponentSpec claimant(const std::string& name, Wish wish, const std::function<Claim<Wish>(Declaration&)>& declare) {
    return batchComponent<Claimant<Wish>>(name, wish, declare);
}

}  // namespace

ComponentSpec move(double maxTurn, double maxSpeed) { return batchComponent<Legs>("move", maxTurn, maxSpeed); }

ComponentSpec graze(std::string on, Energy bite) {
    return claimant<std::uint32_t>(
        "graze", std::min(bite, orrery::EnergyField::kMaxCap),
        [on = std::move(on)](Declaration& declaration) { return declaration.claimsField(on); });
}

ComponentSpec hunt(std::string on, double chance) {
    return claimant<float>("hunt", static_cast<float>(chance), [on = std::move(on), chance](Declaration& declaration) {
        declaration.require(chance >= 0 && chance <= 1, "the chance is from 0 to 1");
        return declaration.claimsPrey(on);
    });
}

ComponentSpec divide() { return claimant<std::uint8_t>("divide", 1, &Declaration::claimsBirth); }

ComponentSpec mate(double reach) {
    return claimant<std::uint8_t>("mate", 1,
                                  [reach](Declaration& declaration) { return declaration.claimsMate(reach); });
}

}  // namespace april::builtin
