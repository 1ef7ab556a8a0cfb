#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

#include "run/input/document.h"
#include "run/report/palette.h"
#include "serve/viewer/atlas.h"
#include "serve/viewer/families.h"

namespace orrery::viewer {

/// Turns what a watcher colours by into a byte for each actor. It lasts from frame to frame, so that its scale is calm.
class Shading {
public:
    static constexpr std::uint8_t kNone = 255;  ///< For a kind that has no such column.

    /// For each frame, before the other calls. It takes a sample of the whole map, so that panning changes no colour.
    void prepare(const std::string& colour, const Atlas& atlas, const Map& map, Families& families);

    [[nodiscard]] bool isByKind() const { return scheme_ == Scheme::Kind; }
    /// `kind` is the table's place in the map.
    [[nodiscard]] std::uint8_t shadeOf(std::size_t kind, Row row);
    /// After the shades.
    [[nodiscard]] Json legend() const;

private:
    enum class Scheme : std::uint8_t { Kind, Family, Groups, Range };

    /// One of the largest families, which get colours that anybody can tell apart.
    struct Leader {
        Id founder = kNoId;
        double share = 0;
    };

    [[nodiscard]] double valueOf(std::size_t kind, Row row) const;
    [[nodiscard]] std::uint8_t shadeOf(double value);
    void takeSample();
    void fitRange();
    void rankFamilies();

    std::string colour_;
    std::string name_;  ///< For the legend.
    Scheme scheme_ = Scheme::Kind;
    const Map* map_ = nullptr;
    Families* families_ = nullptr;
    std::vector<const TableCell*> cells_;  ///< For each table of the map; null if it has none of the name.
    std::vector<double> sample_;           ///< Sorted.
    double low_ = 0;
    double high_ = 0;
    std::array<Leader, kKindColours.size()> leaders_{};  ///< Each has the shade of its place.
    std::bitset<kKindColours.size()> groupsSeen_;
    bool isPastGroups_ = false;  ///< A value has been seen that no group has.
};

}  // namespace orrery::viewer
