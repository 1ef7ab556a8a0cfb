#include <gmock/gmock.h>

#include <numbers>

#include "april/stage.h"

namespace april {
namespace {

using namespace builtin;
using testing::ElementsAre;
using testing::FloatNear;

class BuiltIn : public Stage {
protected:
    /// A brain that copies its actor's inputs to `seen`.
    ComponentSpec recorder() {
        return scripted<Brain>([this](auto& part) {
            std::vector<float>& inputs = seen[part.actor()->id()] = {};
            for (std::size_t i = 0; i < part.actor()->inputCount(); ++i) inputs.push_back(part.actor()->input(i));
        });
    }

    static ComponentSpec steering(float turn, float pace) {
        return scripted<Brain>([=](auto& part) {
            part.actor()->setOutput(0, turn);
            part.actor()->setOutput(1, pace);
        });
    }

    std::map<orrery::Id, std::vector<float>> seen;
};

std::vector<float> referenceNetwork(std::vector<float> values, const std::vector<std::uint32_t>& layers,
                                    std::span<const double> genes) {
    auto gene = genes.begin();
    for (const std::uint32_t neurons : layers) {
        std::vector<float> next(neurons);
        for (float& neuron : next) {
            auto sum = static_cast<float>(*gene++);
            for (const float value : values) sum += static_cast<float>(*gene++) * value;
            neuron = sum / (1 + std::abs(sum));
        }
        values = next;
    }
    EXPECT_EQ(gene, genes.end());
    return values;
}

}  // namespace

TEST_F(BuiltIn, FieldSensorsLookLeftAheadRightAndUnderfoot) {
    for (const auto edges : {orrery::Edges::Wrap, orrery::Edges::Wall}) {
        open({.width = 7, .height = 3, .edges = edges});
        orrery::EnergyField& grass = world->addField("grass", {.cap = 100});
        for (orrery::Cell cell = 0; cell < 21; ++cell) grass.feed(cell, cell + 1);
        const ID id = kind({.sensors = {field({"grass", {90, 0, -90}, 1}), field({"grass"}), field({"grass", {}, 10})},
                            .brains = {recorder()}});
        const Ref<Actor> actor = spawnAt(id, 6.5, 1.5, 90);
        advance();
        const bool wraps = edges == orrery::Edges::Wrap;
        EXPECT_THAT(seen[actor->id()], ElementsAre(0.13F, 0.21F, wraps ? 0.08F : 0, 0.14F, wraps ? 0.21F : 0));
    }
}

TEST_F(BuiltIn, PresenceSeesOthersThatLiveButNotItself) {
    const ID id = kind({.name = "cat",
                        .sensors = {presence({"cat"}), presence({"cat", {0}, 1}), presence({"mouse", {0}, 1})},
                        .brains = {recorder()}});
    const Ref<Actor> alone = spawnAt(id, 1.5, 1.5);
    const Ref<Actor> paired = spawnAt(id, 2.2, 1.5);
    static_cast<void>(spawnAt(id, 2.8, 1.5));
    advance();
    static_cast<void>(spawnAt(kind({.name = "mouse", .age = 1}), 3.5, 1.5));
    advance();
    EXPECT_THAT(seen[alone->id()], ElementsAre(0, 1, 0));
    EXPECT_THAT(seen[paired->id()], ElementsAre(1, 0, 1));
    for (int tick = 0; tick < 300; ++tick) {
        advance();
        ASSERT_THAT(seen[paired->id()], ElementsAre(1, 0, 0)) << tick;
    }
}

TEST_F(BuiltIn, EnergyIsSensedAfterUpkeep) {
    const Ref<Actor> actor = spawn(kind({.energy = 60,
                                         .cost = 10,
                                         .sensors = {energy(200), energy(20), energy(Energy{50} << 32)},
                                         .brains = {recorder()}}));
    advance();
    EXPECT_THAT(seen[actor->id()], ElementsAre(0.25, 1, 0x1p-32));
}

TEST_F(BuiltIn, AKindThatIsLookedForAndMissingIsToldOfOnce) {
    static_cast<void>(kind({.name = "bird", .sensors = {nearest("bird", 2), nearest("wrom", 2)}}));
    testing::internal::CaptureStderr();
    for (int starts = 0; starts < 2; ++starts) {
        world->stop();
        world->start();
    }
    const std::string warnings = testing::internal::GetCapturedStderr();
    EXPECT_THAT(warnings, testing::HasSubstr("'wrom'"));
    EXPECT_EQ(std::ranges::count(warnings, '\n'), 1);
}

TEST_F(BuiltIn, NearestGivesBearingAndDistanceTheShortWayRound) {
    const ID id = kind({.name = "bird", .sensors = {nearest("bird", 2)}, .brains = {recorder()}});
    const Ref<Actor> west = spawnAt(id, 9.9, 1, -135);
    const Ref<Actor> east = spawnAt(id, 0.1, 1, -90);
    const Ref<Actor> alone = spawnAt(id, 5, 8, 30);
    const Ref<Actor> twin = spawnAt(id, 5, 4, 30);
    static_cast<void>(spawnAt(id, 5, 4));
    advance();
    EXPECT_THAT(seen[west->id()], ElementsAre(0.75, FloatNear(0.1, 1e-5)));
    EXPECT_THAT(seen[east->id()], ElementsAre(-0.5, FloatNear(0.1, 1e-5)));
    EXPECT_THAT(seen[alone->id()], ElementsAre(0, 1));
    EXPECT_THAT(seen[twin->id()], ElementsAre(0, 0));
}

TEST_F(BuiltIn, ReflexesGateTheirActuators) {
    using enum Relation;
    const std::map<Relation, std::string> expected{{Below, "1"},     {AtMost, "12"},  {Equal, "2"},
                                                   {NotEqual, "13"}, {AtLeast, "23"}, {Above, "3"}};
    for (const auto& [relation, ages] : expected) {
        open({});
        std::string acted;
        world->populate(
            kind(
                {.reflexes = {reflex({{Quantity::Age, relation, 2}, {Quantity::Generation, Equal, 0}}, "scripted"),
                              reflex({{Quantity::Energy, Above, 0}}, "scripted")},
                 .actuators = {scripted<Actuator>([&](auto& part) { acted += std::to_string(part.actor()->age()); })}}),
            1);
        advance(3);
        EXPECT_EQ(acted, ages);
    }
}

TEST_F(BuiltIn, NetworksOfAnyShapeEqualThePlainLoopAtEverySimdLevel) {
    orrery::Random random(3);
    for (int round = 0; round < 24; ++round) {
        orrery::limitSimd(orrery::simdLevels()[round % orrery::simdLevels().size()]);
        open({});
        std::vector<std::uint32_t> layers(random.below(3));
        for (std::uint32_t& size : layers) size = 1 + random.below(13);
        const std::size_t inputCount = random.below(10);
        const std::size_t outputCount = 1 + random.below(5);
        const auto inputOf = [](orrery::Id id, std::size_t n) {
            return static_cast<float>(orrery::Random((id * 16) + n).unit());
        };
        const auto sense = [=](Declaration& declaration) {
            declaration.genes(3);
            return [=, own = declaration.slots(inputCount)](Chunk& chunk) {
                for (std::size_t at = 0; at < own.count * chunk.size(); ++at) {
                    chunk.slot(own, at / chunk.size())[at % chunk.size()] =
                        inputOf(chunk.ids()[at % chunk.size()], at / chunk.size());
                }
            };
        };
        const auto record = [&](Declaration& declaration) {
            return [this, own = declaration.slots(outputCount)](Chunk& chunk) {
                for (std::size_t at = 0; at < own.count * chunk.size(); ++at) {
                    seen[chunk.ids()[at % chunk.size()]].push_back(
                        chunk.slot(own, at / chunk.size())[at % chunk.size()]);
                }
            };
        };
        seen.clear();
        world->populate(
            kind(
                {.sensors = {scriptedBatch(sense)}, .brains = {network(layers)}, .actuators = {scriptedBatch(record)}}),
            1 + random.below(50));
        advance();
        layers.push_back(outputCount);
        for (const Actor* actor : everyone()) {
            std::vector<float> inputs;
            while (inputs.size() < inputCount) inputs.push_back(inputOf(actor->id(), inputs.size()));
            ASSERT_EQ(seen[actor->id()],
                      referenceNetwork(inputs, layers, actor->dna().getView(actor->dna().brains()[0]).values()));
        }
    }
    orrery::limitSimd(orrery::SimdLevel::Avx512);
}

TEST_F(BuiltIn, LegsTurnThenGoAndKeepInside) {
    const Ref<Actor> turner = spawnAt(kind({.brains = {steering(-0.5, 0)}, .actuators = {move(90, 4)}}), 5, 5, -90);
    const Ref<Actor> edge = spawnAt(kind({.brains = {steering(NAN, 7)}, .actuators = {move(90, 1)}}), 9, 5);
    const Ref<Actor> brainless = spawnAt(kind({.actuators = {move(90, 46)}}), 5, 5, 180);
    advance();
    EXPECT_EQ(turner->heading(), -135);
    EXPECT_NEAR(turner->x(), 5 - std::numbers::sqrt2, 1e-5);
    EXPECT_NEAR(turner->y(), 5 - std::numbers::sqrt2, 1e-5);
    EXPECT_EQ(edge->x(), 0);
    EXPECT_EQ(brainless->x(), 2);

    open({.width = 10, .height = 10, .edges = orrery::Edges::Wall});
    const Ref<Actor> walled = spawnAt(kind({.actuators = {move(0, 4)}}), 9, 5);
    advance();
    EXPECT_EQ(walled->x(), std::nextafter(10.0F, 0.0F));
}

}  // namespace april
