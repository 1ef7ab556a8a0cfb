#include "serve/viewer/shading.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include "run/statistics.h"
#include "serve/viewer/orders.h"

namespace orrery::viewer {
namespace {

constexpr double kTopShade = Shading::kNone - 1;

}  // namespace

void Shading::prepare(const std::string& colour, const Atlas& atlas, const Map& map, Families& families) {
    if (colour != colour_) *this = {};
    colour_ = colour;
    const bool isByColumn = colour.starts_with(kByColumn);
    name_ = colour.substr(isByColumn ? kByColumn.size() : 0);
    map_ = &map;
    families_ = &families;
    cells_.clear();
    bool areGroups = !isPastGroups_;
    for (const Table* table : map.tables) {
        const std::vector<TableCell>& cells = atlas.kinds()[atlas.numberOf(table)].cells;
        const auto found = isByColumn ? std::ranges::find(cells, name_, &TableCell::name) : cells.end();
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
    if (scheme_ == Scheme::Family) rankFamilies();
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
    if (scheme_ == Scheme::Family) {
        const auto founder = static_cast<Id>(value);
        const std::size_t place = std::ranges::find(leaders_, founder, &Leader::founder) - leaders_.begin();
        return place < leaders_.size() ? place : place + (mix(founder) % (kNone - place));
    }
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

/// A leader keeps its colour until it has dwindled, or another family is half as large again.
void Shading::rankFamilies() {
    constexpr double kLeastShare = 0.02;
    const auto shareOf = [&](double founder) {
        return static_cast<double>(std::ranges::equal_range(sample_, founder).size()) /
               static_cast<double>(std::max<std::size_t>(sample_.size(), 1));
    };
    for (Leader& leader : leaders_) {
        leader.share = shareOf(static_cast<double>(leader.founder));
        if (leader.share < kLeastShare / 2) leader = {};
    }
    for (auto next = sample_.begin(); next != sample_.end(); next = std::upper_bound(next, sample_.end(), *next)) {
        const Leader rival{static_cast<Id>(*next), shareOf(*next)};
        if (rival.share < kLeastShare || std::ranges::count(leaders_, rival.founder, &Leader::founder) > 0) continue;
        Leader& weakest = *std::ranges::min_element(leaders_, {}, &Leader::share);
        if (rival.share > 1.5 * weakest.share) weakest = rival;
    }
}

Json Shading::legend() const {
    if (scheme_ == Scheme::Kind) return {{"scheme", "kind"}, {"name", "kind"}};
    if (scheme_ == Scheme::Family) {
        Json largest = Json::array();
        for (std::size_t shade = 0; shade < leaders_.size(); ++shade) {
            const auto [founder, share] = leaders_[shade];
            if (founder != kNoId) largest.push_back({{"founder", founder}, {"shade", shade}, {"share", share}});
        }
        return {{"scheme", "family"}, {"name", name_}, {"largest", largest}};
    }
    if (scheme_ == Scheme::Groups) {
        const TableCell* cell = *std::ranges::find_if(cells_, [](const TableCell* each) { return each != nullptr; });
        Json groups = Json::array();
        for (std::size_t group = 0; group < groupsSeen_.size(); ++group) {
            if (!groupsSeen_[group]) continue;
            const std::string* label = labelOf(*cell->column, static_cast<double>(group));
            groups.push_back(
                {{"shade", group}, {"label", label != nullptr ? *label : name_ + ' ' + std::to_string(group)}});
        }
        return {{"scheme", "groups"}, {"name", name_}, {"groups", groups}};
    }
    std::array<int, 32> histogram{};
    for (const double value : sample_) {
        const double bin = (value - low_) / (high_ - low_) * histogram.size();
        ++histogram[bin > 0 ? static_cast<std::size_t>(std::min<double>(bin, histogram.size() - 1)) : 0];
    }
    return {{"scheme", "range"}, {"name", name_}, {"low", low_}, {"high", high_}, {"histogram", histogram}};
}

}  // namespace orrery::viewer
