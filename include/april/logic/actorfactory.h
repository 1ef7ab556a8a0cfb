#pragma once

#include <string>

#include <april/logic/actor.h>
#include <april/logic/factory.h>

namespace april {

/// Makes the actors of a kind: founders and offspring alike.
class ActorFactory : public Factory {
public:
    explicit ActorFactory(World* world) : Factory(world) {}

    [[nodiscard]] FactoryType factoryType() override { return FTyActor; }
    [[nodiscard]] std::string factoryName() override { return "Actor.Factory.Default"; }

    /// Makes a bare actor, of your own class if you like, and sets its DNA; the world does the rest. An offspring's DNA
    /// is then replaced by its parents'. The caller owns one reference.
    [[nodiscard]] virtual Actor* create(ID kind);

    /// `dna` comes in with the kind that is wanted. If no DNA was set, it gets cost 1, age 100 and energy 100.
    virtual void copyDefaultDNA(DNA& dna);

protected:
    ~ActorFactory() override = default;

    bool addMyself(ID kind) { return world() != nullptr && world()->addActorFactory(this, kind); }

    [[nodiscard]] DNA& defaultDNA() { return defaultDna_; }
    void initDNA(const DNA::InitData& init) { defaultDna_.initDNA(init); }

    /// False unless the actor is bare.
    bool setDNA(Actor* actor) const { return setDNA(actor, defaultDna_); }
    static bool setDNA(Actor* actor, const DNA& dna);

private:
    friend class Archivist;

    DNA defaultDna_;
};

}  // namespace april
