#pragma once

#include <memory>
#include <string>
#include <vector>

#include "april/life/kind.h"

namespace april {

class Life;

/// Makes a kind from a DNA, by asking each of its components what it needs.
class KindBuilder {
public:
    /// Adds the kind to the world. If a component's declaration throws, the world is as it was.
    /// Its table is named after the kind's ID, unless `table` says otherwise.
    static Kind& build(Life& life, const DNA& dna, const std::string& table = "");

    /// Whether a DNA has just the kind's batch components, in their order.
    [[nodiscard]] static bool fits(const Life& life, const Kind& kind, const DNA& dna);

private:
    friend class Declaration;

    /// An actuator that a reflex may name.
    struct Gateable {
        std::string name;
        std::string idName;
        std::optional<std::uint32_t>* gate;
    };

    KindBuilder(Life& life, const DNA& dna, const std::string& table);

    void addComponent(ID id);
    void finish();

    /// Throws std::invalid_argument, naming the component that is being asked.
    void require(bool holds, const std::string& problem) const;
    Genes addGenes(std::uint64_t count);
    Slots addSlots(std::uint64_t count);
    Trigger addTrigger(const std::string& actuator);
    [[nodiscard]] orrery::EnergyField& field(std::string_view name) const;
    [[nodiscard]] Whereabouts& whereabouts(const std::string& kind) const;
    [[nodiscard]] bool isOwn(const Whereabouts& seen) const;

    template <class T>
    Claim<T> addClaim(ClaimColumn claim) {
        claim.rowBytes = sizeof(T);
        return {&kind_->claims.emplace_back(std::move(claim)).wishes};
    }

    Life* life_;
    std::unique_ptr<Kind> kind_;
    std::unique_ptr<orrery::Table> table_;
    std::vector<Gateable> actuators_;
    std::vector<orrery::motion::Offset> probes_ = {{}};
    std::uint32_t geneCount_ = 0;

    // The component that is being asked.
    Role role_ = Role::Sensor;
    ID id_ = InvalidId;
    Stage* stage_ = nullptr;
};

}  // namespace april
