#include "run/history.h"

#include <algorithm>
#include <cmath>

namespace orrery {

void Spread::merge(const Spread& other) {
    sum += other.sum;
    count += other.count;
    low = std::min(low, other.low);
    high = std::max(high, other.high);
}

void History::add(Tick tick, std::span<const Number> values) {
    constexpr double kNone = std::numeric_limits<double>::quiet_NaN();
    const double interval = points_.empty() ? kNone : static_cast<double>(tick - lastTick_);
    lastTick_ = tick;
    if (points_.empty() || points_.back().tick.count >= rowsAPoint_) {
        if (points_.size() == kMaxPoints) halve();
        points_.push_back({{}, std::vector<Spread>(values.size())});
    }
    const auto include = [](Spread& spread, double value) {
        if (std::isfinite(value)) spread.merge({value, 1, value, value});
    };
    include(points_.back().tick, static_cast<double>(tick));
    for (std::size_t i = 0; i < values.size(); ++i) {
        const Role role = series_[i].role;
        last_[i] = toDouble(values[i]);
        if (role == Role::Births || role == Role::Deaths || role == Role::DeathsByCause) last_[i] /= interval;
        include(points_.back().values[i], last_[i]);
    }
}

void History::save(Archive& archive) const {
    std::vector<double> numbers;
    const auto append = [&](const Spread& spread) {
        numbers.insert(numbers.end(), {spread.sum, spread.count, spread.low, spread.high});
    };
    for (const Point& point : points_) {
        append(point.tick);
        std::ranges::for_each(point.values, append);
    }
    archive.put("points", numbers);
    archive.put("last", last_);
    archive.put("last_tick", lastTick_);
    archive.put("rows_a_point", rowsAPoint_);
}

void History::load(const Archive& archive) {
    const auto numbers = archive.get<std::vector<double>>("points");
    const std::size_t numbersAPoint = 4 * (1 + series_.size());
    if (numbers.empty() || numbers.size() % numbersAPoint != 0 || numbers.size() / numbersAPoint > kMaxPoints) {
        archive.refuse("has a wrong number of points");
    }
    points_.assign(numbers.size() / numbersAPoint, {{}, std::vector<Spread>(series_.size())});
    const double* next = numbers.data();
    const auto take = [&](Spread& spread) {
        spread = {next[0], next[1], next[2], next[3]};
        next += 4;
    };
    for (Point& point : points_) {
        take(point.tick);
        std::ranges::for_each(point.values, take);
    }
    archive.fill("last", std::span(last_));
    archive.get("last_tick", lastTick_);
    archive.get("rows_a_point", rowsAPoint_);
}

void History::halve() {
    for (std::size_t pair = 0; pair < kMaxPoints / 2; ++pair) {
        Point merged = std::move(points_[2 * pair]);
        const Point& next = points_[(2 * pair) + 1];
        merged.tick.merge(next.tick);
        for (std::size_t i = 0; i < merged.values.size(); ++i) merged.values[i].merge(next.values[i]);
        points_[pair] = std::move(merged);
    }
    points_.resize(kMaxPoints / 2);
    rowsAPoint_ *= 2;
}

}  // namespace orrery
