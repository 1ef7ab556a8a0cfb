#include <orrery/space/cell_field.h>

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <stdexcept>

#include <orrery/engine/property.h>
#include <orrery/engine/simd.h>
#include <orrery/space/territory.h>

#include "space/area_borders.h"

namespace orrery {
namespace {

constexpr std::size_t kFieldCellsAtOnce = 65536;

/// What is left of a scent that has all but gone would be subnormal, and slow down every sum that it is in.
template <std::floating_point Real>
Real withoutTraces(Real value) {
    return std::abs(value) < std::numeric_limits<Real>::min() * Real{0x1p24} ? 0 : value;
}

/// The line or column `step` from `index`: at a wall, the same one again.
std::size_t beside(std::size_t index, int step, std::size_t size, Edges edges) {
    const std::size_t next = index + static_cast<std::size_t>(step);
    if (next < size) return next;
    return edges == Edges::Wall ? index : size - 1 - index;
}

template <bool Diagonals, std::floating_point Real>
void diffuseLine(const Real* values, Real* out, std::size_t line, const Bounds& bounds, Real share) {
    const std::size_t width = bounds.width;
    const Real* here = values + (line * width);
    const Real* south = values + (beside(line, -1, bounds.height, bounds.edges) * width);
    const Real* north = values + (beside(line, 1, bounds.height, bounds.edges) * width);
    const Real each = share / (Diagonals ? 8 : 4);
    const auto mix = [=](std::size_t west, std::size_t x, std::size_t east) {
        Real around = (here[west] + here[east]) + (south[x] + north[x]);
        if constexpr (Diagonals) around += (south[west] + south[east]) + (north[west] + north[east]);
        out[x] = withoutTraces((here[x] * (1 - share)) + (around * each));
    };
    if (width > 2) forEachLane(width - 2, [=](std::size_t x) { mix(x, x + 1, x + 2); });
    for (const std::size_t x : {std::size_t{0}, width - 1}) {
        mix(beside(x, -1, width, bounds.edges), x, beside(x, 1, width, bounds.edges));
    }
}

}  // namespace

CellValues::CellValues(std::string name, Bounds bounds, ValueType type, Territory* territory)
    : Field(std::move(name), bounds, territory),
      type_(type),
      cellBytes_(sizeOf(type)),
      size_(bounds.cells() * cellBytes_) {
    values_.reserve(size_);
}

template <class Visit>
decltype(auto) CellValues::withValues(const Visit& visit) const {
    return withValueType(
        type_, [&]<class T>(T) { return visit(std::span(reinterpret_cast<T*>(values_.data()), bounds().cells())); });
}

std::uint64_t CellValues::digest() const {
    std::uint64_t sum = 0;
    for (std::uint32_t y = ownLines().first; y < ownLines().last; ++y) {
        sum += hashBytes(y, Lines{y, y + 1}.of(bytes(), bounds()));
    }
    return peers().sum(sum);
}

void CellValues::save(Archive& archive) const {
    archive.lendShare("values", type_, ownLines().of(bytes(), bounds()), peers());
}

void CellValues::load(const Archive& archive) {
    if (archive.count("values", type_) != bounds().cells()) archive.refuse("is of another size");
    split();
    const std::span<std::byte> own = ownLines().of(bytes(), bounds());
    archive.fillShare("values", type_, own.data() - values_.data(), own);
}

void CellValues::split() {
    if (territory() == nullptr) return;
    loans_.clear();
    wasFetched_ = false;
    if (!std::exchange(isSplit_, true)) territory()->releaseForeignLines(*this);
}

std::byte* CellValues::fetch(Cell cell, const Extent& space) {
    if (!space.model().isSimultaneous()) return fetchOutsideRules(cell, space);
    space.borders()->look(space.cell(cell).y + 0.5, 0);
    return values_.data() + (cell * cellBytes_);
}

std::byte* CellValues::fetchOutsideRules(Cell cell, const Extent& space) {
    std::byte* inPlace = values_.data() + (cell * cellBytes_);
    const Coord place = space.cell(cell);
    if (space.model().isMeeting()) space.model().requireTogether("reading a field");
    if (!isSplit_) return inPlace;
    if (space.model().spread()->isCounting()) {
        if (!ownLines().contains(place.y)) space.model().requireTogether("reading a cell away from the agent's own");
        return inPlace;
    }
    if (const std::uint64_t round = space.model().spread()->round(); std::exchange(round_, round) != round) {
        loans_.clear();
        borrow(space.borders()->likelyCells());
    }
    if (!loans_.contains(cell)) borrow({cell});
    return ownLines().contains(place.y) ? inPlace : reinterpret_cast<std::byte*>(&loans_[cell]);
}

void CellValues::borrow(const std::vector<Cell>& cells) {
    std::vector<std::uint64_t> bits(cells.size());
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (ownLines().contains(cells[i] / bounds().width))
            std::memcpy(&bits[i], &bytes()[cells[i] * cellBytes_], cellBytes_);
    }
    peers().sumEach(bits);
    for (std::size_t i = 0; i < cells.size(); ++i) loans_[cells[i]] = bits[i];
}

void CellValues::fetchAll(const Extent& space) {
    space.model().requireTogether("reading a whole field");
    if (territory() == nullptr) return;
    if (std::exchange(isSplit_, false)) territory()->fillAllLines(*this);
    wasFetched_ = true;
}

void CellValues::changeOwnLines(const std::function<void()>& change) {
    if (!wasFetched_) split();
    change();
    if (wasFetched_) territory()->fillAllLines(*this);
}

void CellValues::forEachLine(const Workers& workers, const std::function<void(std::uint32_t)>& visit) const {
    const Lines lines = ownLines();
    workers.parallelFor(lines.size(), (kFieldCellsAtOnce / bounds().width) + 1,
                        [&](std::size_t first, std::size_t last, int) {
                            for (std::size_t line = first; line < last; ++line) visit(lines.first + line);
                        });
}

std::span<std::byte> CellValues::draftOf(std::uint32_t line) const {
    return Lines{line, line + 1}.of(std::span(next_.data(), size_), bounds());
}

void CellValues::takeOverDrafts(const Workers& workers) const {
    forEachLine(workers, [this](std::uint32_t y) {
        std::ranges::copy(draftOf(y), Lines{y, y + 1}.of(bytes(), bounds()).begin());
    });
}

void CellValues::update(Model& model, const std::function<void(std::uint32_t, const Draws&, std::byte*)>& draftLine) {
    model.requireSequential();
    next_.reserve(size_);
    const Workers& workers = model.simulation().workers();
    changeOwnLines([&] {
        model.updateAtOnce(
            Model::Changing::Cells,
            [&](const Draws& draws) {
                forEachLine(workers, [&](std::uint32_t y) { draftLine(y, draws, draftOf(y).data()); });
            },
            [&](const Draws&) { takeOverDrafts(workers); });
    });
}

/// Line by line, so that the ranks' shares add up to the same bits.
Number CellValues::total() const {
    return withValues([&]<class T>(std::span<T> cells) {
        std::vector<std::uint64_t> sums(bounds().height);
        for (std::uint32_t y = ownLines().first; y < ownLines().last; ++y) {
            const std::span<T> line = Lines{y, y + 1}.of(cells, bounds());
            sums[y] = std::bit_cast<std::uint64_t>(std::accumulate(line.begin(), line.end(), SumOf<T>{}));
        }
        peers().sumEach(sums);
        SumOf<T> total{};
        for (const std::uint64_t sum : sums) total += std::bit_cast<SumOf<T>>(sum);
        return toNumber(total);
    });
}

double CellValues::ceiling() const {
    const auto largestOwn = [&](auto cells) {
        return static_cast<double>(std::ranges::max(ownLines().of(cells, bounds())));
    };
    const double largest = peers().fold(withValues(largestOwn), std::ranges::max);
    return largest > 0 ? largest : 1;
}

void CellValues::read(Cell first, std::span<double> values) const {
    withValues([&](auto cells) { std::ranges::copy(cells.subspan(first, values.size()), values.begin()); });
}

void CellValues::requireShare(double share) const {
    if (share >= 0 && share <= 1) return;
    throw std::invalid_argument(fmt::format("a share of '{}' is from 0 to 1, not {}", name(), share));
}

void CellValues::diffuse(double share, Neighbourhood around, const Workers& workers) {
    requireShare(share);
    if (around.radius != 1) throw std::invalid_argument(fmt::format("'{}' can diffuse at radius 1 only", name()));
    next_.reserve(size_);
    changeOwnLines([&] {
        if (isSplit_) {
            territory()->setReach(0.5);
            territory()->fillHalo(*this);
        }
        withValues([&]<class T>(std::span<T> cells) {
            if constexpr (std::floating_point<T>) {
                const auto mixLine =
                    around.shape == Neighbourhood::Shape::Square ? diffuseLine<true, T> : diffuseLine<false, T>;
                forEachLine(workers, [&](std::uint32_t y) {
                    mixLine(cells.data(), reinterpret_cast<T*>(draftOf(y).data()), y, bounds(), static_cast<T>(share));
                });
            }
        });
        takeOverDrafts(workers);
    });
}

void CellValues::decay(double share, const Workers& workers) {
    requireShare(share);
    const auto decayOwn = [&]<class T>(std::span<T> all) {
        if constexpr (std::floating_point<T>) {
            const std::span<T> cells = ownLines().of(all, bounds());
            workers.parallelFor(cells.size(), kFieldCellsAtOnce, [&](std::size_t first, std::size_t last, int) {
                forEachLane(last - first, [values = &cells[first], kept = static_cast<T>(1 - share)](std::size_t i) {
                    values[i] = withoutTraces(values[i] * kept);
                });
            });
        }
    };
    changeOwnLines([&] { withValues(decayOwn); });
}

}  // namespace orrery
