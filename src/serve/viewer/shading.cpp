#include "serve/viewer/shading.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "run/statistics.h"

namespace orrery::viewer {
namespace {

constexpr double kTopShade = Shading::kNone - 1;

std::uint8_t shadeOfFamily(double founder) { return mix(static_cast<Id>(founder)) % Shading::kNone; }

}  // namespace

void Shading::prepare(const std::string& colour, const Atlas& atlas, const Map& map, Families& families) {
    if (colour != colour_) *this = {};
    colour_ = colour;
    map_ = &map;
    families_ = &families;
    cells_.clear();
    bool areGroups = !isPastGroups_;
    for (const Table* table : map.tables) {
        const std::vector<TableCell>& cells = atlas.kinds()[atlas.numberOf(table)].cells;
        const auto found = std::ranges::find(cells, colour, &TableCell::name);
        cells_.push_back(found == cells.end() ? nullptr : &*found);
        areGroups = areGroups && (found == cells.end() || mayHoldGroups(*found->column));
    }
    if (std::ranges::count(cells_, nullptr) < std::ssize(cells_)) {
        scheme_ = areGroups ? Scheme::Groups : Scheme::Range;
    } else {
        scheme_ = colour == "family" ? Scheme::Family : Scheme::Kind;
    }
    if (scheme_ == Scheme::Kind) return;
    takeSample();
    if (scheme_ == Scheme::Groups) {
        for (const double value : sample_) static_cast<void>(shadeOf(value));
        if (isPastGroups_) scheme_ = Scheme::Range;
    }
    if (scheme_ == Scheme::Range) fitRange();
}

double Shading::valueOf(std::size_t kind, Row row) const {
    if (scheme_ == Scheme::Family) return static_cast<double>(families_->familyOf(map_->tables[kind]->ids()[row]));
    const TableCell* cell = cells_[kind];
    return cell == nullptr ? std::nan("") : toDouble(cell->column->number(row, cell->index));
}

void Shading::takeSample() {
    constexpr std::size_t kSampleSize = 2048;
    std::size_t rows = 0;
    for (const Table* table : map_->tables) rows += table->rows();
    sample_.clear();
    for (std::size_t kind = 0; kind < cells_.size(); ++kind) {
        const Table& table = *map_->tables[kind];
        for (Row row = 0; row < table.rows(); row += 1 + (rows / kSampleSize)) {
            if (!table.alive(row)) continue;
            if (const double value = valueOf(kind, row); std::isfinite(value)) sample_.push_back(value);
        }
    }
    std::ranges::sort(sample_);
}

/// Round numbers around all but the outliers. They stay until the values outgrow them, or use under a third of them.
void Shading::fitRange() {
    if (sample_.empty()) return;
    const double least = sample_[sample_.size() / 50];
    const double most = sample_[sample_.size() - 1 - (sample_.size() / 50)];
    const double span = most > least ? most - least : std::max(std::abs(most), 1.0);
    if (least >= low_ && most <= high_ && 3 * span >= high_ - low_ && high_ > low_) return;
    const double unit = std::pow(10, std::round(std::log10(span)) - 1);
    low_ = std::floor(least / unit) * unit;
    high_ = std::ceil((least + span) / unit) * unit;
}

std::uint8_t Shading::shadeOf(std::size_t kind, Row row) { return shadeOf(valueOf(kind, row)); }

std::uint8_t Shading::shadeOf(double value) {
    if (scheme_ == Scheme::Family) return shadeOfFamily(value);
    if (scheme_ == Scheme::Range) {
        const double share = (value - low_) / (high_ - low_);
        return std::isnan(share) ? kNone : static_cast<std::uint8_t>(std::clamp(share, 0.0, 1.0) * kTopShade);
    }
    if (value >= 0 && value < static_cast<double>(groupsSeen_.size())) {
        groupsSeen_.set(static_cast<std::size_t>(value));
        return static_cast<std::uint8_t>(value);
    }
    isPastGroups_ = isPastGroups_ || !std::isnan(value);
    return kNone;
}

Json Shading::largestFamilies() const {
    constexpr std::size_t kShown = 5;
    std::vector<std::pair<std::ptrdiff_t, double>> sizes;
    for (auto first = sample_.begin(); first != sample_.end();) {
        const auto last = std::upper_bound(first, sample_.end(), *first);
        sizes.emplace_back(first - last, *first);
        first = last;
    }
    std::ranges::sort(sizes);
    Json largest = Json::array();
    for (const auto& [negatedSize, founder] : std::span(sizes).first(std::min(sizes.size(), kShown))) {
        largest.push_back({{"founder", static_cast<Id>(founder)},
                           {"shade", shadeOfFamily(founder)},
                           {"share", static_cast<double>(-negatedSize) / static_cast<double>(sample_.size())}});
    }
    return largest;
}

Json Shading::legend() const {
    if (scheme_ == Scheme::Kind) return {{"scheme", "kind"}, {"name", "kind"}};
    if (scheme_ == Scheme::Family) return {{"scheme", "family"}, {"name", colour_}, {"largest", largestFamilies()}};
    if (scheme_ == Scheme::Groups) {
        Json groups = Json::array();
        for (std::size_t group = 0; group < groupsSeen_.size(); ++group) {
            if (groupsSeen_[group]) groups.push_back(group);
        }
        return {{"scheme", "groups"}, {"name", colour_}, {"groups", groups}};
    }
    std::array<int, 32> histogram{};
    for (const double value : sample_) {
        const double bin = (value - low_) / (high_ - low_) * histogram.size();
        ++histogram[bin > 0 ? static_cast<std::size_t>(std::min<double>(bin, histogram.size() - 1)) : 0];
    }
    return {{"scheme", "range"}, {"name", colour_}, {"low", low_}, {"high", high_}, {"histogram", histogram}};
}

}  // namespace orrery::viewer
