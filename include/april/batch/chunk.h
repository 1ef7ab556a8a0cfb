#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include <april/april.h>
#include <april/batch/handles.h>
#include <orrery/engine/short_list.h>
#include <orrery/engine/simd.h>
#include <orrery/engine/simulation.h>

namespace april {

/// The columns that every kind has.
struct LifeColumns {
    orrery::Column<orrery::Id> id;
    orrery::Column<float> x;
    orrery::Column<float> y;
    orrery::Column<float> heading;
    orrery::Column<Energy> energy;
    orrery::Column<std::uint64_t> age;
    orrery::Column<std::uint64_t> span;
    orrery::Column<std::uint64_t> birth;
    orrery::Column<std::uint64_t> generation;
    orrery::Column<Energy> cost;
    orrery::Column<Energy> partsEnergy;
    orrery::Column<float> genes;  ///< Null if no batch component has any.
};

/// Some living actors of one kind, as a batch component sees them. Every span has a value for each, in the same order,
/// and is valid until run() returns. Others are seen as they were when the pass began.
class Chunk {
public:
    static constexpr std::size_t kMaxSize = 256;

    /// Working space with a value for each actor.
    template <class T>
    struct alignas(64) Array : std::array<T, kMaxSize> {};

    /// Where a chunk's values lie. Slot or gate `n` begins `n × stride` values after the first.
    struct Frame {
        const orrery::Simulation* simulation;
        const orrery::Bounds* bounds;
        const LifeColumns* columns;
        orrery::Row first;
        orrery::Row size;
        float* slots;
        std::uint8_t* gates;
        std::size_t stride;
        const orrery::Territory* territory = nullptr;  ///< Null unless the world is spread over ranks.
    };

    explicit Chunk(const Frame& frame) : frame_(frame) {}

    [[nodiscard]] std::size_t size() const { return frame_.size; }
    [[nodiscard]] orrery::Tick time() const { return frame_.simulation->time(); }
    [[nodiscard]] const orrery::Bounds& bounds() const { return *frame_.bounds; }
    /// Use `draws(purpose).of(id)`.
    [[nodiscard]] orrery::Draws draws(orrery::Purpose purpose) const { return frame_.simulation->draws(purpose); }

    // Their own state

    [[nodiscard]] std::span<const orrery::Id> ids() const { return own(frame_.columns->id); }
    [[nodiscard]] std::span<const float> x() const { return own(frame_.columns->x); }
    [[nodiscard]] std::span<const float> y() const { return own(frame_.columns->y); }
    [[nodiscard]] std::span<const float> heading() const { return own(frame_.columns->heading); }
    [[nodiscard]] std::span<const Energy> energy() const { return own(frame_.columns->energy); }
    [[nodiscard]] std::span<const std::uint64_t> age() const { return own(frame_.columns->age); }
    [[nodiscard]] std::span<const std::uint64_t> generation() const { return own(frame_.columns->generation); }

    /// A column that the component declared; a wide one has its values for one actor side by side.
    template <class T>
    [[nodiscard]] std::span<T> own(orrery::Column<T> column) const {
        const std::span<T> first = column.values(frame_.first);
        return {first.data(), first.size() * size()};
    }

    /// The genes of the i-th actor. The next actor's begin geneStride() floats further on.
    [[nodiscard]] std::span<const float> genes(Genes genes, std::size_t i) const {
        if (genes.count == 0) return {};
        return frame_.columns->genes.values(frame_.first + static_cast<orrery::Row>(i))
            .subspan(genes.first, genes.count);
    }
    [[nodiscard]] std::size_t geneStride() const {
        return frame_.columns->genes ? frame_.columns->genes.any().options().width : 0;
    }

    /// The i-th actor's value of a trait.
    [[nodiscard]] float value(const Locus& locus, std::size_t i) const {
        return locus.gene ? genes({*locus.gene, 1}, i)[0] : locus.fixed;
    }

    /// Calls `visit(valueOf)`, where `valueOf(i)` is value(locus, i). In a loop, a fixed one costs nothing this way.
    template <class Visit>
    void withValues(const Locus& locus, const Visit& visit) const {
        if (locus.gene) {
            visit([first = genes({*locus.gene, 1}, 0).data(), stride = geneStride()](std::size_t i) {
                return first[i * stride];
            });
        } else {
            visit([fixed = locus.fixed](std::size_t) { return fixed; });
        }
    }

    // Signals

    /// The n-th of `slots`. All are 0 when the tick begins.
    [[nodiscard]] std::span<float> slot(Slots slots, std::size_t n) const {
        return {frame_.slots + ((slots.first + n) * frame_.stride), size()};
    }

    /// How many floats after one slot the next begins.
    [[nodiscard]] std::size_t slotStride() const { return frame_.stride; }

    /// For an actuator: 1 for the actors in which it acts in this tick, else 0.
    [[nodiscard]] std::span<const std::uint8_t> active() const;

    /// For a reflex: triggers the actuators in the actors where `holds` is not 0.
    void trigger(const Trigger& trigger, const std::uint8_t* holds) const;

    // Senses

    /// The cell of each actor's probe; past a wall, the number `bounds().cells()`, which fields and presence read as 0.
    /// Valid until the next call.
    [[nodiscard]] const Array<orrery::Cell>& cells(const Probe& probe = {});

    /// 1 where a cell of `cells` holds an actor of the kind, other than the asker, else 0.
    void sense(const Presence& presence, const Array<orrery::Cell>& cells, std::span<float> found) const;

    /// The nearest to the i-th actor, other than itself. Ties are settled by lot.
    [[nodiscard]] std::optional<orrery::Neighbour<float>> nearest(const Neighbours& neighbours, std::size_t i) const;

    /// The same for all of them, each within its own of `radii`, which is quicker. Nobody has the id kNoId.
    void findNearest(const Neighbours& neighbours, const float* radii, Array<orrery::Neighbour<float>>& found) const;

    /// Calls `visit(const orrery::Neighbour<float>&)` for all in reach of the i-th actor but itself, oldest first.
    template <class Visit>
    void forEachNeighbour(const Neighbours& neighbours, std::size_t i, const Visit& visit) const {
        orrery::ShortList<orrery::Neighbour<float>> found;
        findNeighbours(neighbours, i, found);
        for (const orrery::Neighbour<float>& other : found) visit(other);
    }

    // Deeds. Each pointer is to size() values; what is not finite does nothing.

    /// Degrees to the left.
    void turn(const float* degrees);
    /// Along the heading.
    void go(const float* distances);
    void move(const float* east, const float* north);

    /// The i-th actor pays up to `most` into the free pool. Returns what it paid.
    Energy spend(std::size_t i, Energy most);

    template <class T>
    [[nodiscard]] std::span<T> claim(Claim<T> claim) const {
        return {reinterpret_cast<T*>(claim.wishes->data()) + frame_.first, size()};
    }

private:
    friend class BatchRunner;

    static constexpr std::size_t kProbesKept = 16;

    void findDirections();
    /// The actors from `first` on.
    [[nodiscard]] orrery::PointIndex::Askers askers(const Neighbours& neighbours, std::size_t first,
                                                    std::span<const float> radii) const;
    void findNeighbours(const Neighbours& neighbours, std::size_t i,
                        orrery::ShortList<orrery::Neighbour<float>>& found) const;

    Frame frame_;
    const std::uint8_t* gate_ = nullptr;  ///< Of the running actuator, if a reflex names it.
    Energy spent_ = 0;
    bool directionsKnown_ = false;
    std::bitset<kProbesKept> cellsKnown_;
    std::array<Array<orrery::Cell>, kProbesKept> cells_;  ///< The last is for all further probes.
    Array<float> east_;
    Array<float> north_;
    Array<orrery::Cell> homes_;  ///< Where the others see them; only for a kind that senses its own presence.
};

}  // namespace april
