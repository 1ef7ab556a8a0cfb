#pragma once

#include <array>
#include <cstdint>
#include <cstring>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <april/batch/component.h>
#include <april/logic/actorfactory.h>

#include "space/cell_bands.h"

namespace april {

using orrery::Id;
using orrery::Row;

inline constexpr std::array kRoles{Role::Sensor, Role::Reflex, Role::Brain, Role::Actuator};

/// The causes that every kind's table has, in the order in which it gets them.
enum class Death : std::uint8_t { Age = 1, Hunger, Hunted, Killed };
inline constexpr std::array kDeathNames{"age", "hunger", "hunted", "killed"};

template <class T>
class ByRole {
public:
    T& operator[](Role role) { return values_[static_cast<std::size_t>(role)]; }
    const T& operator[](Role role) const { return values_[static_cast<std::size_t>(role)]; }

private:
    std::array<T, kRoles.size()> values_{};
};

class Kind;

/// How others see a kind. It exists from when anything names the kind, which may be before the kind is made.
struct Whereabouts {
    explicit Whereabouts(const orrery::Bounds& bounds) : index(bounds) {}

    Kind* kind = nullptr;
    orrery::Occupancy occupancy;
    orrery::PointIndex index;
    bool occupancyWanted = false;  ///< By the pass that is about to run.
    bool indexWanted = false;
    bool warnedOf = false;  ///< That there is no such kind.
};

/// One batch component of a kind.
struct Stage {
    ID id = InvalidId;
    std::unique_ptr<BatchComponent> component;
    Slots slots;
    Genes genes;
    float lowestGene = 0;  ///< Of founders.
    float highestGene = 0;
    std::vector<Whereabouts*> occupancyRead;
    std::vector<Whereabouts*> indexRead;
    std::optional<std::uint32_t> gate;
    float reach = 0;     ///< The farthest distance that it has declared.
    bool looks = false;  ///< At a field or at others.
};

/// A parameter of a batch component that is a gene.
struct TraitGene {
    std::string name;
    ID component = InvalidId;
    std::uint32_t index = 0;  ///< Among the kind's genes.
    float min = 0;
    float max = 0;
    std::optional<float> start;
    double cost = 0;
};

/// Where one object component is wired in.
struct Port {
    Slots slots;
    Trigger trigger;
    std::optional<std::uint32_t> gate;
};

/// One claim of a kind: a wish for each row, valid from the components' stage to the commit.
struct ClaimColumn {
    enum class Sort : std::uint8_t { Field, Prey, Birth, Mate };

    template <class T>
    [[nodiscard]] T* as() const {
        return reinterpret_cast<T*>(wishes.data());
    }

    Sort sort = Sort::Birth;
    std::size_t rowBytes = 0;
    orrery::Bytes wishes = {};
    orrery::EnergyField* field = nullptr;
    Whereabouts* prey = nullptr;
    Locus reach = {};
    float farthest = 0;  ///< The most that `reach` can be.
};

/// The roles from `first` up to `last`, as places in kRoles.
struct RoleRange {
    std::size_t first = 0;
    std::size_t last = 0;

    [[nodiscard]] std::span<const Role> roles() const { return std::span(kRoles).subspan(first, last - first); }
    bool operator==(const RoleRange&) const = default;
};

/// What all the actors of a kind share: their table, batch components and wiring. KindBuilder fixes it from one DNA.
class Kind {
public:
    /// The three passes of the components' stage. Within a role, batch components run before objects.
    [[nodiscard]] RoleRange beforeObjects() const { return {0, objectRoles ? objectRoles->first + 1 : kRoles.size()}; }
    [[nodiscard]] RoleRange amongObjects() const { return {beforeObjects().last, afterObjects().first}; }
    [[nodiscard]] RoleRange afterObjects() const {
        return {objectRoles ? objectRoles->last : kRoles.size(), kRoles.size()};
    }

    [[nodiscard]] bool hasStages(RoleRange range) const {
        return std::ranges::any_of(range.roles(), [&](Role role) { return !stages[role].empty(); });
    }

    [[nodiscard]] bool isBatch(Role role, ID id) const {
        return std::ranges::find(stages[role], id, &Stage::id) != stages[role].end();
    }

    [[nodiscard]] const Port* port(Role role, ID id) const {
        const auto found = ports[role].find(id);
        return found == ports[role].end() ? nullptr : &found->second;
    }

    [[nodiscard]] std::uint32_t slotCount() const { return inputs.count + outputs.count; }

    [[nodiscard]] std::span<float> genesOf(Row row) const {
        return columns.genes ? columns.genes.values(row) : std::span<float>{};
    }

    void reserveClaims(Row rows) {
        for (ClaimColumn& claim : claims) claim.wishes.reserve(rows * claim.rowBytes);
    }

    void clearClaims(std::size_t first, std::size_t last) {
        for (ClaimColumn& claim : claims) {
            std::memset(claim.wishes.data() + (first * claim.rowBytes), 0, (last - first) * claim.rowBytes);
        }
    }

    /// For a kind with objects, while its components run; else null.
    [[nodiscard]] float* slotAt(std::size_t slot, Row row) const {
        return row < signalRows ? &slots[(slot * signalRows) + row] : nullptr;
    }
    [[nodiscard]] std::uint8_t* gateAt(std::size_t gate, Row row) const {
        return row < signalRows ? &gates[(gate * signalRows) + row] : nullptr;
    }

    /// One of `own` for one row. Past their count, or outside the components' stage, it reads 0 and a write is lost.
    [[nodiscard]] float read(Slots own, std::size_t n, Row row) const {
        return n < own.count && row < signalRows ? *slotAt(own.first + n, row) : 0;
    }
    void write(Slots own, std::size_t n, Row row, float value) const {
        if (n < own.count && row < signalRows) *slotAt(own.first + n, row) = value;
    }

    /// Whether its actors all have its DNA but for their genes, and so need no Actor to be born. That ends if a user's
    /// factory takes the place of the one from addKind().
    [[nodiscard]] bool isPlain() const {
        return plainFactory != nullptr && plainFactory->world()->actorFactory(dna.kind()) == plainFactory;
    }

    DNA dna;  ///< What the kind was made from.
    Ref<ActorFactory> plainFactory;
    bool sensesItself = false;
    bool hasTableComponents = false;
    orrery::Table* table = nullptr;
    LifeColumns columns;
    std::size_t firstOwnColumn = 0;  ///< From here on, the table's columns are the components'.

    ByRole<std::vector<Stage>> stages;
    std::set<const orrery::EnergyField*> fieldsRead;
    std::set<const orrery::Occupancy*> occupanciesRead;
    std::vector<const Stage*> withGenes;  ///< In the order of the gene column.
    std::vector<TraitGene> traits;        ///< Likewise.
    ByRole<std::map<ID, Port>> ports;
    std::optional<RoleRange> objectRoles;  ///< Covers every object component that has run in this kind.
    Slots inputs;
    Slots outputs;
    std::uint32_t gateCount = 0;

    /// A kind with objects or table components keeps its signals here for all rows, since they outlast a chunk.
    orrery::Buffer<float> slots;
    orrery::Buffer<std::uint8_t> gates;
    Row signalRows = 0;

    std::deque<ClaimColumn> claims;
    Row claimRows = 0;  ///< How many rows have wishes that wait for a commit.
    orrery::CellBands bands;
    bool bandsFresh = false;

    orrery::Tick sortedAt = 0;
    std::uint64_t addedWhenSorted = 0;
};

}  // namespace april
