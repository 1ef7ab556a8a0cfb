#pragma once

#include <map>
#include <string>

#include <april/logic/actorfactory.h>

namespace april {

/// One factory for many kinds, with a DNA for each. Add it to the world for each kind.
class GenericActorFactory : public ActorFactory {
public:
    explicit GenericActorFactory(World* world) : ActorFactory(world) {}

    /// The one that serves any kind in `world`, or null.
    [[nodiscard]] static GenericActorFactory* findMyself(World* world);

    [[nodiscard]] FactoryType factoryType() override { return FTyGenericActor; }
    [[nodiscard]] std::string factoryName() override { return "Actor.Factory.Generic"; }

    /// False for InvalidId, and for a kind that it has.
    bool addNewKind(const DNA::InitData& init);

    /// To read, or to add components to. For a kind that it lacks, an invalid DNA whose changes are lost.
    [[nodiscard]] DNA& dna(ID kind);
    [[nodiscard]] const std::map<ID, DNA>& dnaList() const { return dnas_; }

    /// Null for a kind that it lacks.
    [[nodiscard]] Actor* create(ID kind) override;
    void copyDefaultDNA(DNA& dna) override;

protected:
    ~GenericActorFactory() override = default;

private:
    friend class Archivist;

    std::map<ID, DNA> dnas_;
    DNA unknown_;
};

}  // namespace april
