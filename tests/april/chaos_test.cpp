// Random calls, also from inside every sort of callback. The ledger must balance and nothing may leak; under the
// sanitizers, nothing may be undefined either.

#include <april/aprillibrary.h>
#include <april/logic/eventline.h>
#include <april/logic/eventsource.h>

#include "april/stage.h"

namespace april {
namespace {

class Chaos {
public:
    explicit Chaos(std::uint64_t seed) : random_(seed), world_(make<World>("chaos", 3000)) {
        using namespace builtin;
        const auto hook = [this](auto& part) { misbehave(part.actor()); };
        world_->addField("grass", {.start = 20, .growth = 20, .cap = 40});
        kinds_ = {addKind(*world_, {.name = "plain",
                                    .energy = 20,
                                    .cost = 1,
                                    .age = 12,
                                    .actuators = {graze("grass", 9), divide(), hunt("mixed", 0.1)}}),
                  addKind(*world_, {.name = "mixed",
                                    .energy = 20,
                                    .cost = 1,
                                    .age = 12,
                                    .heredity = {.rate = 0.5, .sigma = 1},
                                    .sensors = {scripted<Sensor>(hook, {.slots = 1}), presence({"mixed"})},
                                    .reflexes = {reflex({{Quantity::Age, Relation::Above, 2}}, "scripted")},
                                    .brains = {network({2})},
                                    .actuators = {scripted<Actuator>(hook), move(90, 1), mate(1)}}),
                  100};
        world_->addActorFactory(make<Breeder>(this), 100);
        world_->addBrainFactory(make<BrainMaker>(this), 101);
        make<EventLine>(world_, 1, 2);
        make<Source>(this);
        world_->simulation().timers().every(2, [this] { misbehave(nullptr); });
    }

    Chaos(const Chaos&) = delete;
    ~Chaos() { AprilLibrary::remWorld(world_); }

    /// Returns the digest at the end.
    std::uint64_t play() {
        for (int step = 0; step < 60; ++step) {
            try {
                misbehave(nullptr);
                world_->start();
                world_->advance();
            } catch (const Tantrum&) {
                ++tantrums;
            }
            world_->simulation().audit();
            Energy held = std::get<Energy>(world_->field("grass")->total());
            for (Actor* actor = world_->firstActor(); actor != nullptr; actor = actor->next())
                held += actor->totalEnergy();
            EXPECT_EQ(held, world_->energyBounded());
        }
        births += world_->simulation().nextId();
        const std::uint64_t digest = world_->simulation().digest();
        calm_ = true;
        return digest;
    }

    static inline std::uint64_t tantrums = 0;
    static inline std::uint64_t births = 0;

private:
    struct Tantrum {};

    struct Creature final : Actor, Counting {
        explicit Creature(Chaos* owner) : Actor(owner->world_), chaos(owner) { chaos->misbehave(this); }
        ~Creature() override { chaos->misbehaveQuietly(); }
        bool decodeDNA() override { return Actor::decodeDNA() && chaos->misbehave(this); }
        void makeAlive() override {
            chaos->misbehave(this);
            Actor::makeAlive();
        }
        void inserted() override { chaos->misbehave(this); }
        Chaos* chaos;
    };

    struct Breeder final : ActorFactory {
        explicit Breeder(Chaos* owner) : ActorFactory(owner->world_), chaos(owner) {
            initDNA({.kind_ = 100, .cost_ = 1, .age_ = 9, .energy_ = 15});
            defaultDNA().addBrain(101);
        }
        Actor* create(ID /*kind*/) override { return new Creature(chaos); }
        Chaos* chaos;
    };

    struct BrainMaker final : BrainFactory {
        explicit BrainMaker(Chaos* owner) : BrainFactory(owner->world_), chaos(owner) {}
        Brain* create(Actor* actor, ID /*id*/) override {
            auto brain = make<Scripted<Brain>>(actor, [owner = chaos](auto& part) { owner->misbehave(part.actor()); });
            setEnergy(brain, 5, 1);
            chaos->misbehave(actor);
            return brain.release();
        }
        Chaos* chaos;
    };

    struct Source final : EventSource, Counting {
        explicit Source(Chaos* owner) : EventSource(owner->world_), chaos(owner) {}
        void doSteps(int /*steps*/) override { chaos->misbehave(nullptr); }
        Chaos* chaos;
    };

    struct Boss final : Director, Counting {
        explicit Boss(Chaos* owner) : Director(owner->world_), chaos(owner) {}
        bool start() override { return chaos->misbehave(nullptr); }
        void stop() override { chaos->misbehave(nullptr); }
        void advance() override {
            Director::advance();
            chaos->misbehave(nullptr);
            if (chaos->random_.chance(0.5)) runComponents();
            if (chaos->random_.chance(0.5)) commit();
        }
        Chaos* chaos;
    };

    Ref<Actor> anyone() {
        return Ref<Actor>(world_->actorAt(static_cast<std::int64_t>(random_.below(world_->actorCount() + 1))));
    }

    void misbehaveQuietly() noexcept {
        try {
            misbehave(nullptr);
        } catch (const Tantrum&) {
            ++tantrums;
        }
    }

    bool misbehave(Actor* self) {
        if (calm_ || depth_ > 2 || random_.chance(0.3)) return true;
        ++depth_;
        const std::shared_ptr<void> leave(nullptr, [this](void*) { --depth_; });
        const Ref<Actor> other = anyone();
        // A constructor's caller must not be left holding an object that then fails to exist.
        Actor* actor = self != nullptr && self->id() != orrery::kNoId && random_.chance(0.5) ? self : other.get();
        act(actor, anyone());
        return random_.chance(0.95);
    }

    void act(Actor* actor, Actor* other) {
        if (actor != nullptr && !actor->isAlive() && dynamic_cast<Creature*>(actor) != nullptr && depth_ > 1)
            actor = nullptr;
        switch (random_.below(22)) {
            case 0: world_->killActor(actor); break;
            case 1: adopt(world_->createOffspring(actor)); break;
            case 2: adopt(world_->createOffspring(actor, other)); break;
            case 3: world_->feed(actor, random_.below(60)); break;
            case 4: world_->give(actor, other, random_.below(20)); break;
            case 5: world_->take(actor, random_.below(20)); break;
            case 6: world_->graze(actor, "grass", 7); break;
            case 7: world_->stop(); break;
            case 8: world_->start(); break;
            case 9: world_->advance(); break;
            case 10: world_->setDirector(random_.chance(0.7) ? make<Boss>(this) : nullptr); break;
            case 11: AprilLibrary::remWorld(world_); break;
            case 12: adopt(world_->createBrain(actor, 101)); break;
            case 13: make<Reflex>(actor, 1, 5); break;
            case 14: static_cast<void>(actor != nullptr && actor->remBrain(actor->firstBrain())); break;
            case 15: world_->eventLine(1)->postActivity(make<EventData>()); break;
            case 16: world_->setTotEnergy(random_.below(4000)); break;
            case 17: throw Tantrum{};
            default: world_->populate(kinds_[random_.below(kinds_.size())], 1);
        }
    }

    orrery::Random random_;
    std::vector<ID> kinds_;
    int depth_ = 0;
    bool calm_ = false;
    Ref<World> world_;
};

}  // namespace

TEST(RandomCalls, KeepTheLedgerAndRepeat) {
    initAprilLibrary();
    for (std::uint64_t seed = 1; seed <= 40; ++seed) {
        const std::uint64_t digest = Chaos(seed).play();
        ASSERT_EQ(Counting::existing, 0) << "seed " << seed;
        if (seed % 8 == 0) {
            EXPECT_EQ(Chaos(seed).play(), digest) << "seed " << seed;
        }
    }
    EXPECT_GT(Chaos::tantrums, 100);
    EXPECT_GT(Chaos::births, 2000);
    endAprilLibrary();
}

}  // namespace april
