#include "run/report/picture.h"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <stdexcept>

#include <orrery/engine/vec2.h>

#include "run/report/maps.h"
#include "run/statistics.h"

namespace orrery {
namespace {

constexpr Colour kGround = 0xf7f3e8;
constexpr double kFullTint = 0.55;  ///< Fields stay pale, so that dots stand out.

/// Colours are mixed in so many parts.
constexpr unsigned kParts = 1U << 12;

std::uint8_t channelOf(Colour colour, std::size_t channel) { return (colour >> (16 - (8 * channel))) & 0xffU; }

std::uint8_t mixed(unsigned value, unsigned wanted, unsigned parts) {
    return static_cast<std::uint8_t>(((value * (kParts - parts)) + (wanted * parts) + (kParts / 2)) / kParts);
}

/// Of `cells` that are shown by `pixels`, those under one of them: at least one.
std::pair<std::uint32_t, std::uint32_t> cellsUnder(std::uint32_t pixel, std::uint32_t pixels, std::uint32_t cells) {
    const std::uint32_t first = pixel * cells / pixels;
    return {first, std::max(first + 1, (pixel + 1) * cells / pixels)};
}

/// In fixed point, for the ranks to add up.
constexpr double kFullStrength = 0x1p32;

/// How full each of `tiles` is on average, row by row from the south, when they cover `cells` of a field.
std::vector<std::uint64_t> strengthsOf(const Field& field, Bounds cells, Bounds tiles) {
    const double ceiling = field.ceiling();
    std::vector<double> line(cells.width);
    std::vector<double> sums(cells.width);
    std::vector<std::uint64_t> strengths(tiles.cells());
    for (std::uint32_t y = 0; y < tiles.height; ++y) {
        const auto [south, north] = cellsUnder(y, tiles.height, cells.height);
        std::ranges::fill(sums, 0);
        for (std::uint32_t row = south; row < north; ++row) {
            if (!field.ownLines().contains(row)) continue;
            field.read(row * field.bounds().width, line);
            std::ranges::transform(sums, line, sums.begin(), std::plus());
        }
        for (std::uint32_t x = 0; x < tiles.width; ++x) {
            const auto [west, east] = cellsUnder(x, tiles.width, cells.width);
            const double sum = std::accumulate(sums.begin() + west, sums.begin() + east, 0.0);
            const double strength = sum / ((east - west) * (north - south) * ceiling);
            if (strength > 0)
                strengths[(y * tiles.width) + x] = static_cast<std::uint64_t>(std::min(strength, 1.0) * kFullStrength);
        }
    }
    field.peers().sumEach(strengths);
    return strengths;
}

class Painter {
public:
    explicit Painter(Bounds bounds) : bounds_(bounds) {
        // Shrunk worlds are all noise to PNG, so they get fewer pixels. A thin world is stretched until it shows.
        constexpr double kShrunkSide = 640;
        constexpr double kThinnest = 16;
        const double side = std::max(bounds.width, bounds.height);
        const double scale = side <= Picture::kMaxSide ? std::floor(Picture::kMaxSide / side) : kShrunkSide / side;
        picture_.width = static_cast<std::uint32_t>(std::max(bounds.width * scale, kThinnest));
        picture_.height = static_cast<std::uint32_t>(std::max(bounds.height * scale, kThinnest));
        radius_ = std::min(scale * 0.5, 9.0);
        picture_.shrunk = radius_ < 1;
        std::vector<std::uint8_t> line(std::size_t{3} * picture_.width);
        for (std::size_t at = 0; at < line.size(); ++at) line[at] = channelOf(kGround, at % 3);
        picture_.pixels.reserve(line.size() * picture_.height);
        for (std::uint32_t y = 0; y < picture_.height; ++y)
            picture_.pixels.insert(picture_.pixels.end(), line.begin(), line.end());
    }

    /// A pixel shows the mean of the cells under it.
    void tint(const Field& field, Bounds cells, Colour colour) {
        picture_.legend.push_back({field.name(), colour});
        const Bounds tiles{std::min(cells.width, picture_.width), std::min(cells.height, picture_.height)};
        const std::vector<std::uint64_t> strengths = strengthsOf(field, cells, tiles);
        std::vector<std::uint8_t> untinted;  // The line before.
        for (std::uint32_t y = 0; y < picture_.height; ++y) {
            const std::uint32_t line = y * tiles.height / picture_.height;
            const std::span<std::uint8_t> pixels(&picture_.pixels[3 * pixelAt(0, y)], std::size_t{3} * picture_.width);
            // Tints come before dots, so the lines of pixels of one line of cells are mostly alike.
            if (y > 0 && line == (y - 1) * tiles.height / picture_.height && std::ranges::equal(pixels, untinted)) {
                std::copy_n(&picture_.pixels[3 * pixelAt(0, y - 1)], pixels.size(), pixels.begin());
                continue;
            }
            untinted.assign(pixels.begin(), pixels.end());
            for (std::uint32_t x = 0; x < picture_.width; ++x) {
                const std::uint64_t strength = strengths[(line * tiles.width) + (x * tiles.width / picture_.width)];
                blend(pixelAt(x, y), colour, std::min(static_cast<double>(strength) / kFullStrength, 1.0) * kFullTint);
            }
        }
    }

    template <class ColourOf>
    void dots(const Table& table, const ColourOf& colourOf) {
        const auto along = [&](const AnyColumn& column, Row row, double cells, double pixels) {
            const Number place = column.number(row);
            return (toDouble(place) + (std::holds_alternative<double>(place) ? 0 : 0.5)) * pixels / cells;
        };
        const AnyColumn& xs = *table.findColumn("x");
        const AnyColumn& ys = *table.findColumn("y");
        const std::vector<std::uint8_t> before =
            table.peers().several() ? picture_.pixels : std::vector<std::uint8_t>();
        for (Row row = 0; row < table.rows(); ++row) {
            if (!table.alive(row)) continue;
            const double x = along(xs, row, bounds_.width, picture_.width);
            const double y = along(ys, row, bounds_.height, picture_.height);
            if (x >= 0 && x < picture_.width && y >= 0 && y < picture_.height) dot(x, y, colourOf(row));
        }
        if (table.peers().several()) addOthersStrokes(before, table.peers());
    }

    void kind(const Table& table, Colour colour) {
        picture_.legend.push_back({table.name(), colour});
        dots(table, [&](Row) { return colour; });
    }

    /// Colours by the first column that sorts the rows into groups; false if there is none.
    bool groups(const Table& table) {
        const Grouping grouping = groupingOf(table);
        if (grouping.column == nullptr) return false;
        const std::vector<double>& values = grouping.values;
        for (std::size_t i = 0; i < values.size(); ++i) {
            picture_.legend.push_back({fmt::format("{} {}", grouping.column->name(), values[i]), kindColour(i)});
        }
        dots(table, [&](Row row) {
            return kindColour(std::ranges::find(values, toDouble(grouping.column->number(row))) - values.begin());
        });
        return true;
    }

    Picture finish() { return std::move(picture_); }

private:
    /// Each rank has painted its own dots over `before`; where several have, a pixel takes their mean. A word carries
    /// its three channels, and how many painted it.
    void addOthersStrokes(const std::vector<std::uint8_t>& before, const Peers& peers) {
        std::vector<std::uint64_t> sums(before.size() / 3);
        for (std::size_t pixel = 0; pixel < sums.size(); ++pixel) {
            const std::uint8_t* now = &picture_.pixels[3 * pixel];
            if (std::equal(now, now + 3, &before[3 * pixel])) continue;
            sums[pixel] = now[0] | (std::uint64_t{now[1]} << 16) | (std::uint64_t{now[2]} << 32) | (1ULL << 48);
        }
        peers.sumEach(sums);
        for (std::size_t pixel = 0; pixel < sums.size(); ++pixel) {
            const std::uint64_t painters = sums[pixel] >> 48;
            for (std::size_t channel = 0; painters > 0 && channel < 3; ++channel) {
                picture_.pixels[(3 * pixel) + channel] = ((sums[pixel] >> (16 * channel)) & 0xffffU) / painters;
            }
        }
    }

    /// y counts from the south.
    [[nodiscard]] std::size_t pixelAt(std::uint32_t x, std::uint32_t y) const {
        return (std::size_t{picture_.height - 1 - y} * picture_.width) + x;
    }

    void dot(double x, double y, Colour colour) {
        if (picture_.shrunk) {
            // Smaller than a pixel: each adds its share, so that the tint shows density.
            const double share = std::clamp(8 * radius_ * radius_, 0.01, 1.0);
            blend(pixelAt(static_cast<std::uint32_t>(x), static_cast<std::uint32_t>(y)), colour, share);
            return;
        }
        const auto first = [&](double centre) { return static_cast<std::uint32_t>(std::max(centre - radius_, 0.0)); };
        for (std::uint32_t row = first(y); row < picture_.height && row < y + radius_; ++row) {
            for (std::uint32_t column = first(x); column < picture_.width && column < x + radius_; ++column) {
                const double cover = radius_ + 0.5 - Vec2{column + 0.5 - x, row + 0.5 - y}.length();
                blend(pixelAt(column, row), colour, std::clamp(cover, 0.0, 1.0));
            }
        }
    }

    void blend(std::size_t pixel, Colour colour, double share) {
        std::uint8_t* values = &picture_.pixels[3 * pixel];
        const auto parts = static_cast<unsigned>(share * kParts);
        for (std::size_t n = 0; n < 3; ++n) values[n] = mixed(values[n], channelOf(colour, n), parts);
    }

    Bounds bounds_;
    double radius_ = 0;
    Picture picture_;
};

}  // namespace

std::string Picture::png() const {
    png_image image{};
    image.version = PNG_IMAGE_VERSION;
    image.width = width;
    image.height = height;
    image.format = PNG_FORMAT_RGB;
    image.flags = PNG_IMAGE_FLAG_FAST;
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    std::string bytes(size, '\0');
    if (png_image_write_to_memory(&image, bytes.data(), &size, 0, pixels.data(), 0, nullptr) == 0) {
        throw std::runtime_error(image.message);
    }
    bytes.resize(size);
    return bytes;
}

std::size_t countMaps(const Simulation& simulation) { return mapsOf(simulation).size(); }

std::optional<Picture> drawWorld(const Simulation& simulation, std::uint32_t side, std::size_t map) {
    const std::vector<WorldMap> maps = mapsOf(simulation);
    if (map >= maps.size()) return std::nullopt;
    const auto& [bounds, fields, tables] = maps[map];
    const auto shown = [&](const Bounds& all) { return Bounds{std::min(all.width, side), std::min(all.height, side)}; };
    Painter painter(shown(bounds));
    for (std::size_t i = 0; i < fields.size(); ++i) {
        painter.tint(*fields[i], shown(fields[i]->bounds()), fieldColour(i));
    }
    const std::vector<Table*> kinds = simulation.all<Table>();
    for (const Table* table : tables) {
        const bool grouped = tables.size() == 1 && fields.empty() && painter.groups(*table);
        if (!grouped) painter.kind(*table, kindColour(std::ranges::find(kinds, table) - kinds.begin()));
    }
    return painter.finish();
}

}  // namespace orrery
