#include <orrery/space/cell_field.h>

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <stdexcept>

#include <orrery/engine/property.h>
#include <orrery/engine/simd.h>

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

CellValues::CellValues(std::string name, Bounds bounds, ValueType type)
    : Field(std::move(name), bounds),
      type_(type),
      size_(bounds.cells() * withValueType(type, [](auto value) { return sizeof value; })) {
    values_.reserve(size_);
}

template <class Visit>
decltype(auto) CellValues::withValues(const Visit& visit) const {
    return withValueType(
        type_, [&]<class T>(T) { return visit(std::span(reinterpret_cast<T*>(values_.data()), bounds().cells())); });
}

Number CellValues::total() const {
    return withValues(
        []<class T>(std::span<T> cells) { return toNumber(std::accumulate(cells.begin(), cells.end(), SumOf<T>{})); });
}

double CellValues::ceiling() const {
    const double largest = withValues([](auto cells) { return static_cast<double>(std::ranges::max(cells)); });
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
    const std::size_t width = bounds().width;
    const auto forEachLine = [&](const auto& visit) {
        workers.parallelFor(bounds().height, (kFieldCellsAtOnce / width) + 1,
                            [&](std::size_t first, std::size_t last, int) {
                                for (std::size_t line = first; line < last; ++line) visit(line);
                            });
    };
    withValues([&]<class T>(std::span<T> cells) {
        if constexpr (std::floating_point<T>) {
            T* next = reinterpret_cast<T*>(next_.data());
            const auto mixLine =
                around.shape == Neighbourhood::Shape::Square ? diffuseLine<true, T> : diffuseLine<false, T>;
            forEachLine(
                [&](std::size_t y) { mixLine(cells.data(), next + (y * width), y, bounds(), static_cast<T>(share)); });
            forEachLine([&](std::size_t y) { std::copy_n(next + (y * width), width, &cells[y * width]); });
        }
    });
}

void CellValues::decay(double share, const Workers& workers) {
    requireShare(share);
    withValues([&]<class T>(std::span<T> cells) {
        if constexpr (std::floating_point<T>) {
            workers.parallelFor(cells.size(), kFieldCellsAtOnce, [&](std::size_t first, std::size_t last, int) {
                forEachLane(last - first, [values = &cells[first], kept = static_cast<T>(1 - share)](std::size_t i) {
                    values[i] = withoutTraces(values[i] * kept);
                });
            });
        }
    });
}

}  // namespace orrery
