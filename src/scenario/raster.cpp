#include "scenario/raster.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include <orrery/run/model.h>
#include <orrery/space/energy_field.h>

#include "run/csv_reader.h"

namespace orrery {
namespace {

std::vector<std::string_view> wordsOf(std::string_view line) {
    const auto isBlank = [](char letter) { return letter == ' ' || letter == '\t'; };
    std::vector<std::string_view> words;
    for (const char* at = line.begin(); (at = std::find_if_not(at, line.end(), isBlank)) != line.end();) {
        at = words.emplace_back(at, std::find_if(at, line.end(), isBlank)).end();
    }
    return words;
}

bool meansNoData(std::string_view cell) {
    constexpr std::array kWords{"na", "nan", "-nan", "n/a", "#n/a"};
    return cell.size() >= 2 && cell.size() <= 4 && cell.back() > '9' &&
           std::ranges::count(kWords, lowerCase(cell)) != 0;
}

bool isWord(std::string_view cell) { return !parseDecimal(cell) && !meansNoData(cell); }

/// Whether these head the rows or columns of a matrix: words, or numbers that count up from 0 or 1.
template <class Text>
bool areLabels(std::span<Text> cells) {
    if (std::ranges::all_of(cells, isWord)) return true;
    const std::size_t first = cells.front() == "1" ? 1 : 0;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        if (cells[i] != std::to_string(first + i)) return false;
    }
    return true;
}

/// Whether the first of two rows or columns counts up as labels do, while the second is no part of such a slope.
template <class Text>
bool mayBeLabels(std::span<Text> first, std::span<Text> second) {
    constexpr std::size_t kLeastToTell = 4;
    const auto breaksSlope = [](std::string_view a, std::string_view b) {
        return parseDecimal(b).value_or(0) - parseDecimal(a).value_or(0) != 1;
    };
    return first.size() >= kLeastToTell && !isWord(first[0]) && areLabels(first) &&
           std::ranges::adjacent_find(second, breaksSlope) != second.end();
}

/// Takes the values in the order of a file, from the north-west.
class RasterReader {
public:
    RasterReader(const Bounds& bounds, Lines kept, std::optional<double> scale)
        : bounds_(bounds), kept_(kept), scale_(scale) {}

    /// `reader` gives whole lines.
    std::vector<std::uint32_t> readGrid(CsvReader reader) {
        std::map<std::string, double> header{{"nodata_value", -9999}};
        bool more = reader.next();
        for (; more && isWord(wordsOf(reader.cells()[0])[0]); more = reader.next()) {
            const std::vector<std::string_view> words = wordsOf(reader.cells()[0]);
            if (const auto value = words.size() == 2 ? parseDecimal(words[1]) : std::nullopt) {
                header[lowerCase(words[0])] = *value;
            } else if (header.size() > 1) {
                reader.refuse(fmt::format("'{}' needs one number", words[0].substr(0, 40)));
            }
        }
        if (!header.contains("ncols") || !header.contains("nrows")) reader.refuse("the header needs ncols and nrows");
        checkSize(header["ncols"], header["nrows"], reader);
        // Some programs write the marker with more digits than its cells have.
        const auto roughly = [](double value) { return static_cast<float>(std::clamp(value, -3e38, 3e38)); };
        const float noData = roughly(header["nodata_value"]);
        for (; more; more = reader.next()) {
            for (const std::string_view word : wordsOf(reader.cells()[0])) {
                const auto value = parseDecimal(word);
                if (!value && !meansNoData(word))
                    reader.refuse(fmt::format("'{}' is not a number", word.substr(0, 40)));
                if (count_ == bounds_.cells()) reader.refuse("there are more values than ncols × nrows");
                add(!value || std::isnan(*value) || roughly(*value) == noData ? 0 : *value, reader);
            }
        }
        if (count_ < bounds_.cells()) {
            reader.refuse(fmt::format("ends after {} of {} values", count_, bounds_.cells()));
        }
        return fromTheSouth();
    }

    /// The world's size tells whether the matrix has a header row, or a column of row labels.
    std::vector<std::uint32_t> readMatrix(CsvReader reader) {
        std::vector<std::string> firstCells;
        std::vector<std::string> secondCells;
        std::size_t width = 0;
        CsvReader scout = reader;
        while (scout.next()) {
            firstCells.emplace_back(scout.cells()[0]);
            if (scout.cells().size() > 1) secondCells.emplace_back(scout.cells()[1]);
            width = std::max(width, scout.cells().size());
        }
        scout = reader;
        scout.next();
        const std::span<const std::string_view> top = scout.cells();
        const bool hasHeader = firstCells.size() == bounds_.height + 1 &&
                               areLabels(top.last(std::min<std::size_t>(top.size(), bounds_.width)));
        const std::size_t height = firstCells.size() - (hasHeader ? 1 : 0);
        const std::size_t first = width == bounds_.width + 1 && areLabels(std::span(firstCells).last(height)) ? 1 : 0;
        checkSize(static_cast<double>(width - first), static_cast<double>(height), scout);
        if (CsvReader below = scout;
            !hasHeader && below.next() && mayBeLabels(top.subspan(first), below.cells().subspan(first))) {
            refuseAsLabels("row", scout);
        }
        if (first == 0 && mayBeLabels(std::span(firstCells).last(height),
                                      std::span(secondCells).last(std::min(height, secondCells.size())))) {
            refuseAsLabels("column", scout);
        }
        if (hasHeader) reader.next();
        while (reader.next()) {
            if (reader.cells().size() != width) {
                reader.refuse(
                    fmt::format("has {} cells, not {}; write 0 or NA for none", reader.cells().size(), width));
            }
            for (std::size_t column = first; column < width; ++column) {
                if (reader.cells()[column].empty()) reader.refuse(column, "is empty; write 0 or NA for none");
                add(meansNoData(reader.cells()[column]) ? 0 : reader.number<double>(column), reader);
            }
        }
        return fromTheSouth();
    }

private:
    void checkSize(double width, double height, const CsvReader& reader) const {
        if (width == bounds_.width && height == bounds_.height) return;
        reader.refuse(fmt::format("has {} columns and {} rows, but world.size is [{}, {}]{}", width, height,
                                  bounds_.width, bounds_.height,
                                  height < bounds_.height ? "; an empty row does not count, so write 0 or NA" : ""));
    }

    [[noreturn]] static void refuseAsLabels(std::string_view line, const CsvReader& reader) {
        reader.refuse(
            fmt::format("the first {0} counts up as labels do, and then a {0} is missing; if those are values, "
                        "write the first of them with a decimal point",
                        line));
    }

    void add(double value, const CsvReader& reader) {
        const double amount = value * scale_.value_or(1);
        if (!(amount >= 0 && amount <= EnergyField::kMaxCap)) {
            reader.refuse(fmt::format("column {}: a cell holds 0 to {}, not {}{}", (count_ % bounds_.width) + 1,
                                      EnergyField::kMaxCap, value, scale_ ? fmt::format(" × {}", *scale_) : ""));
        }
        if (!scale_ && std::trunc(value) != value) {
            reader.refuse(
                fmt::format("energy is whole, but {} is not; give a `scale` to multiply by and round", value));
        }
        const std::uint64_t cellsSouth = bounds_.cells() - ++count_;
        if (cellsSouth < std::uint64_t{kept_.first} * bounds_.width ||
            cellsSouth >= std::uint64_t{kept_.last} * bounds_.width)
            return;
        amounts_.push_back(static_cast<std::uint32_t>(std::lround(amount)));
    }

    std::vector<std::uint32_t> fromTheSouth() {
        const auto row = [&](std::size_t y) { return std::span(amounts_).subspan(y * bounds_.width, bounds_.width); };
        for (std::size_t y = 0; y < kept_.size() / 2; ++y) std::ranges::swap_ranges(row(y), row(kept_.size() - 1 - y));
        return std::move(amounts_);
    }

    Bounds bounds_;
    Lines kept_;
    std::optional<double> scale_;
    std::uint64_t count_ = 0;  ///< Of the values read.
    std::vector<std::uint32_t> amounts_;
};

}  // namespace

std::vector<std::uint32_t> readRaster(std::string_view text, const std::string& file, const Bounds& bounds, Lines kept,
                                      std::optional<double> scale) {
    if (text.starts_with("II*") || text.starts_with(std::string_view("MM\0*", 4))) {
        throw InputError(
            fmt::format("{}: is a TIFF; save it as an ESRI ASCII grid, as gdal_translate -of AAIGrid does", file));
    }
    RasterReader raster(bounds, kept, scale);
    if (lowerCase(text.substr(0, 4096)).find("ncols") != std::string::npos)
        return raster.readGrid(CsvReader(text, file, ""));
    return raster.readMatrix(CsvReader(text, file, "\t;, "));  // NumPy's savetxt() writes blanks.
}

}  // namespace orrery
