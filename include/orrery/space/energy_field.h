#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include <orrery/engine/buffer.h>
#include <orrery/engine/simulation.h>
#include <orrery/space/field.h>

namespace orrery {

/// Gathers a field's growth and capacity into fertile patches, and leaves the rest barren.
struct Patches {
    double cover = 0.5;  ///< The fertile share of the cells: above 0, at most 1.
    double size = 16;    ///< About how wide a patch is, in cells: at least 1.
};

/// An amount for each cell, numbered y × width + x. Where one is empty, the spec's own number holds for all cells.
struct FieldMaps {
    std::vector<std::uint32_t> start = {};
    std::vector<std::uint32_t> growth = {};
    std::vector<std::uint32_t> cap = {};
    /// The cell that they begin with. A rank need only give its own lines: at first, its Territory::evenBand().
    Cell first = 0;
};

/// Amounts a cell. With patches they are means over the world, so the totals are those of an even field.
struct EnergyFieldSpec {
    Energy start = 0;
    Energy growth = 0;  ///< A tick, taken from the free pool.
    Energy cap = 0;
    std::optional<Patches> patches = std::nullopt;
    /// Instead of patches. A `start` that is one number then fills each cell as far as its cap allows.
    std::shared_ptr<const FieldMaps> maps = nullptr;
};

/// Energy that lies in the cells and grows back, such as grass.
class EnergyField final : public Field {
public:
    /// The most that one cell can hold.
    static constexpr Energy kMaxCap = (Energy{1} << 31) - 1;

    /// Each array has a value for every cell, then a zero that stands for all places past a wall.
    template <class Amount>
    struct Planes {
        Buffer<Amount> amounts;
        Buffer<Amount> growths;  ///< Empty for an even field.
        Buffer<Amount> caps;     ///< Empty for an even field.

        [[nodiscard]] bool isEven() const { return caps.data() == nullptr; }
    };

    /// Pays for the start from the simulation's free pool; patches follow its seed and `name`. Throws
    /// std::invalid_argument, with nothing paid, if the pool is short or `spec` makes no sense.
    EnergyField(std::string name, Bounds bounds, const EnergyFieldSpec& spec, Simulation& simulation);

    /// An empty field with the growth and caps that saveLayout() wrote. Throws ArchiveError if they make no sense.
    EnergyField(std::string name, Bounds bounds, const Archive& layout, Simulation& simulation);
    /// Its parameters, for a world that will be loaded with no code to build it. The archive borrows them.
    void saveLayout(Archive& archive) const;

    /// Without its maps; `growth` and `cap` are then those of the richest cells.
    [[nodiscard]] const EnergyFieldSpec& spec() const { return spec_; }

    [[nodiscard]] Energy amount(Cell cell) const;
    [[nodiscard]] Energy growth(Cell cell) const;
    [[nodiscard]] Energy cap(Cell cell) const;

    /// Moves up to `most` from the free pool into a cell, as far as its cap allows. Returns what moved.
    Energy feed(Cell cell, Energy most);

    /// Moves up to `most` from a cell into an account. Returns what moved.
    Energy harvest(Cell cell, Energy& account, Energy most);

    /// amount / cap of each cell; 0 where the cap is 0, and for the number `bounds().cells()`.
    void fullness(std::span<const Cell> cells, std::span<float> shares) const;

    /// Starts to bring these cells into the cache.
    void prefetch(std::span<const Cell> cells) const;

    /// Returns `visit(planes)`. Amounts take one, two or four bytes, whichever holds the largest cap.
    template <class Visit>
    decltype(auto) withPlanes(const Visit& visit) const {
        return std::visit(visit, planes_);
    }

    [[nodiscard]] Number total() const override { return energyHeld(); }
    [[nodiscard]] double ceiling() const override { return static_cast<double>(largestCap_); }
    void read(Cell first, std::span<double> values) const override;
    [[nodiscard]] std::vector<std::span<std::byte>> planes() override;
    [[nodiscard]] std::uint64_t digest() const override;
    [[nodiscard]] Energy energyHeld() const override;
    void save(Archive& archive) const override;
    /// Takes the amounts, and keeps its own growth and caps. What is above a cell's cap returns to the free pool.
    void load(const Archive& archive) override;

private:
    [[nodiscard]] bool isInside(Cell cell) const;

    std::variant<Planes<std::uint8_t>, Planes<std::uint16_t>, Planes<std::uint32_t>> planes_;
    EnergyFieldSpec spec_;
    Energy largestCap_ = 0;
    Ledger* ledger_;
};

/// One tick's growth of all these fields. If the free pool cannot pay for all of it, the pool is used up, and each cell
/// can expect the same share of what it would have grown.
void growFields(Simulation& simulation, std::span<EnergyField* const> fields);

}  // namespace orrery
