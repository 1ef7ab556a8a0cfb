#pragma once

#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include "run/statistics.h"

namespace orrery {

/// The finite values of one series over some rows.
struct Spread {
    double sum = 0;
    double count = 0;
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    /// NaN if there were none.
    [[nodiscard]] double mean() const { return sum / count; }
    void merge(const Spread& other);
};

/// A run's rows, as the report plots them, in bounded memory: neighbouring rows are merged as the run grows long.
/// Births and deaths are a tick, and a missing value is left out.
class History {
public:
    static constexpr std::size_t kMaxPoints = 600;

    struct Point {
        Spread tick;
        std::vector<Spread> values;  ///< One for each series.
    };

    explicit History(std::span<const Series> series) : series_(series), last_(series.size()) {}

    void add(Tick tick, std::span<const Number> values);

    void save(Archive& archive) const;
    void load(const Archive& archive);

    [[nodiscard]] std::span<const Series> series() const { return series_; }
    [[nodiscard]] std::span<const Point> points() const { return points_; }
    /// Of the last row; NaN where it has no value.
    [[nodiscard]] double last(std::size_t series) const { return last_[series]; }

private:
    void halve();

    std::span<const Series> series_;
    std::vector<Point> points_;
    std::vector<double> last_;
    Tick lastTick_ = 0;
    double rowsAPoint_ = 1;
};

}  // namespace orrery
