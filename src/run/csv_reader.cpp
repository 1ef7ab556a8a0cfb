#include "run/csv_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include <orrery/run/model.h>

namespace orrery {
namespace {

/// How many rows show what a file is like.
constexpr std::size_t kRowsSampled = 100;
constexpr std::size_t kMaxCellsARow = std::size_t{1} << 21;

template <class T>
std::optional<T> parseExactly(std::string_view text) {
    T value{};
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc{} && end == text.end() ? std::optional(value) : std::nullopt;
}

std::string spelledAsInC(std::string_view number) {
    std::string text(number.substr(number.starts_with('+') ? 1 : 0));
    std::ranges::replace(text, ',', '.');
    return text;
}

template <class T>
std::optional<T> parseSpelled(std::string_view text) {
    const auto direct = parseExactly<T>(text);
    return direct ? direct : parseExactly<T>(spelledAsInC(text));
}

bool holdsNumber(std::span<const std::string_view> cells) {
    return std::ranges::any_of(cells, [](std::string_view cell) { return parseDecimal(cell).has_value(); });
}

/// Such as 1,234 or -12.000.
bool mayBeThousands(std::string_view number) {
    if (number.size() < 5 || (number.end()[-4] != '.' && number.end()[-4] != ',')) return false;
    number.remove_prefix(number.find_first_not_of("+-"));
    const std::size_t mark = number.size() - 4;
    return mark >= 1 && mark <= 3 && number[0] != '0' &&
           number.find_first_not_of("0123456789", mark + 1) == std::string_view::npos;
}

char chooseSeparator(std::string_view text, std::string_view separators) {
    if (separators.empty()) return '\0';
    std::vector<std::size_t> rowsWith(separators.size());
    std::vector<bool> inRow(separators.size());
    std::size_t rowsWithAny = 0;
    bool quoted = false;
    for (std::size_t at = 0; at <= text.size() && rowsWithAny < kRowsSampled; ++at) {
        const char letter = at < text.size() ? text[at] : '\n';
        if (letter == '"') quoted = !quoted;
        if (const std::size_t which = separators.find(letter); which != std::string_view::npos && !quoted) {
            inRow[which] = true;
        }
        if (letter != '\n' && letter != '\r') continue;
        quoted = false;
        if (std::ranges::count(inRow, true) > 0) ++rowsWithAny;
        for (std::size_t which = 0; which < separators.size(); ++which) rowsWith[which] += inRow[which] ? 1 : 0;
        inRow.assign(separators.size(), false);
    }
    const auto chosen = std::ranges::find_if(rowsWith, [&](std::size_t rows) { return 2 * rows > rowsWithAny; });
    return separators[(chosen != rowsWith.end() ? chosen : std::ranges::max_element(rowsWith)) - rowsWith.begin()];
}

}  // namespace

std::optional<double> parseDecimal(std::string_view text) { return parseSpelled<double>(text); }

std::string lowerCase(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    return lower;
}

CsvReader::CsvReader(std::string_view text, std::string file, std::string_view separators)
    : rest_(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0)),
      file_(std::move(file)),
      separator_(chooseSeparator(rest_, separators)) {
    if (rest_.find('\0') != std::string_view::npos) {
        refuse("this is not plain text; save it as CSV in UTF-8, not as UTF-16 or a workbook");
    }
    skipTitles();
}

/// The table begins with the first row that is as wide as most are.
void CsvReader::skipTitles() {
    const auto isRemark = [](std::span<const std::string_view> cells) {
        return cells[0].starts_with("# ") || cells[0].starts_with("sep=");
    };
    std::map<std::size_t, std::size_t, std::greater<>> rowsOfWidth;
    CsvReader sample = *this;
    for (std::size_t row = 0; row < kRowsSampled && sample.next(); ++row) {
        if (isRemark(sample.cells_)) continue;
        // A title is seldom all numbers, which settles a small file with many titles.
        const bool numeric = parseDecimal(sample.cells_.back()).has_value();
        rowsOfWidth[sample.cells_.size()] += numeric || sample.cells_.size() > 1 ? kRowsSampled : 1;
        for (const std::string_view cell : sample.cells_) {
            if (!parseDecimal(cell) || mayBeThousands(cell)) continue;
            sawDecimalComma_ = sawDecimalComma_ || cell.find(',') != std::string::npos;
            sawDecimalPoint_ = sawDecimalPoint_ || cell.find('.') != std::string::npos;
        }
    }
    if (rowsOfWidth.empty()) refuse("there is no table here");
    const std::size_t width = std::ranges::max_element(rowsOfWidth, {}, [](auto entry) { return entry.second; })->first;
    const auto isTitle = [&](std::span<const std::string_view> cells) {
        return isRemark(cells) || (cells.size() < width && !parseDecimal(cells[0]));
    };
    for (sample = *this; sample.next() && isTitle(sample.cells_);) {
        lastTitle_ = std::exchange(rest_, sample.rest_);
        lastTitleLine_ = std::exchange(nextLine_, sample.nextLine_);
    }
}

inline std::string_view CsvReader::restOfLine() {
    for (auto& [letter, next] : lineEnds_) {
        if (next == nullptr || next < rest_.begin()) next = rest_.begin() + std::min(rest_.find(letter), rest_.size());
    }
    return {rest_.begin(), std::min(lineEnds_[0].next, lineEnds_[1].next)};
}

inline std::string_view CsvReader::readCell() {
    const auto isBlank = [](char letter) { return letter == ' ' || letter == '\t'; };
    while (!rest_.empty() && isBlank(rest_[0]) && (rest_[0] == ' ' || separator_ != '\t')) rest_.remove_prefix(1);
    std::string* unquoted = rest_.starts_with('"') ? &unquoted_.emplace_front(readQuoted()) : nullptr;
    std::string_view cell = restOfLine();
    cell = cell.substr(0, cell.find(separator_));
    rest_.remove_prefix(cell.size());
    if (unquoted != nullptr) cell = unquoted->append(cell);
    while (!cell.empty() && isBlank(cell.back())) cell.remove_suffix(1);
    while (!cell.empty() && isBlank(cell.front())) cell.remove_prefix(1);
    return cell;
}

std::string CsvReader::readQuoted() {
    std::string text;
    // Two quoted pieces side by side stand for one with a quotation mark in it.
    while (rest_.starts_with('"')) {
        const std::size_t close = rest_.find('"', 1);
        if (close == std::string_view::npos) refuse("a quotation mark is not closed");
        const std::string_view piece = rest_.substr(1, close - 1);
        nextLine_ += std::ranges::count(piece, '\n');
        rest_.remove_prefix(close + 1);
        text.append(piece).append(rest_.starts_with('"') ? "\"" : "");
    }
    return text;
}

void CsvReader::readRow() {
    rowLine_ = nextLine_;
    cells_.clear();
    unquoted_.clear();
    std::size_t filled = 0;
    for (bool more = true; more;) {
        if (cells_.size() == kMaxCellsARow) refuse(fmt::format("a row has at most {} cells", kMaxCellsARow));
        const std::string_view cell = readCell();
        cells_.emplace_back(cell.data(), cell.size());
        if (!cell.empty()) filled = cells_.size();
        more = rest_.starts_with(separator_);
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
    }
    rowWidth_ = cells_.size();
    cells_.resize(filled);
    ++nextLine_;
}

bool CsvReader::next() {
    do {
        if (rest_.empty()) return false;
        readRow();
    } while (cells_.empty());
    if (names_.empty()) return true;
    if (cells_.size() > names_.size() &&
        (cells_.size() > headerWidth_ || holdsNumber(std::span(cells_).subspan(names_.size())))) {
        refuse(fmt::format("has {} cells, but the header has {}", cells_.size(), names_.size()));
    }
    cells_.resize(names_.size());
    return true;
}

/// The row that has been read holds numbers. The one above may be the header, and only have looked like a title.
void CsvReader::readHeaderAbove() {
    CsvReader above = *this;
    above.rest_ = lastTitle_;
    above.nextLine_ = lastTitleLine_;
    above.lineEnds_ = {{{'\n'}, {'\r'}}};
    above.next();
    const std::size_t named = above.cells_.size();
    const bool namesRowsAsR = named + 1 == cells_.size() && above.rest_.starts_with("\"1\"");
    const bool fits =
        named <= cells_.size() && cells_.size() <= above.rowWidth_ && !holdsNumber(std::span(cells_).subspan(named));
    if (!namesRowsAsR && !fits) {
        if (named != 1 || cells_.size() != 2 || separator_ != ',' || !parseDecimal(cells_[0])) return;
        refuse("has 2 cells under 1 name; in a single column, write a decimal point and not a comma");
    }
    *this = std::move(above);
    if (cells_[0].starts_with("# ")) cells_[0].remove_prefix(2);  // As NumPy's savetxt() writes it.
    if (namesRowsAsR) cells_.emplace(cells_.begin());
}

std::vector<std::string> CsvReader::header() {
    if (!next()) refuse("there is no table here");
    if (!lastTitle_.empty() && holdsNumber(cells_)) readHeaderAbove();
    headerWidth_ = rowWidth_;
    std::set<std::string_view> seen;
    for (std::string_view& name : cells_) {
        // As CsvFile and spreadsheets keep a name from being taken for a formula.
        if (name.starts_with('\'') && name.find_first_of("=+-@") == 1) name.remove_prefix(1);
        if (!name.empty() && !seen.insert(name).second) refuse(fmt::format("two columns are called '{}'", name));
    }
    if (std::ranges::all_of(seen, [](std::string_view name) { return parseDecimal(name).has_value(); })) {
        refuse("expected a header with a name for each column, but found numbers");
    }
    names_.assign(cells_.begin(), cells_.end());
    return names_;
}

void CsvReader::refuseIfAmbiguous(std::size_t column) const {
    const std::string_view cell = cells_.at(column);
    if (!mayBeThousands(cell) || !parseDecimal(cell)) return;
    const bool comma = cell.find(',') != std::string::npos;
    if (!comma && separator_ == ',') return;
    if (comma ? sawDecimalComma_ && !sawDecimalPoint_ : !sawDecimalComma_ && (sawDecimalPoint_ || separator_ != ';')) {
        return;
    }
    refuse(column, fmt::format("'{0}' may be a fraction or thousands; write {0}0 for the one, or leave out the mark "
                               "for the other",
                               cell));
}

std::string CsvReader::plain(std::size_t column) const {
    refuseIfAmbiguous(column);
    return parseDecimal(cells_[column]) ? spelledAsInC(cells_[column]) : std::string(cells_[column]);
}

template <class T>
T CsvReader::number(std::size_t column) const {
    refuseIfAmbiguous(column);
    const std::string_view cell = cells_[column];
    if (const auto value = parseSpelled<T>(cell)) return *value;
    if constexpr (std::is_integral_v<T>) {
        // 200.0 and 1e6, as far as a double is exact.
        const auto real = parseDecimal(cell);
        if (real && std::trunc(*real) == *real && std::abs(*real) <= 0x1p53 && (std::is_signed_v<T> || *real >= 0)) {
            return static_cast<T>(*real);
        }
    }
    const char* whole = std::is_signed_v<T> ? "a whole number" : "a whole number from 0";
    refuse(column, fmt::format("must be {}, not {}", std::is_integral_v<T> ? whole : "a number",
                               cell.empty() ? "empty" : fmt::format("'{}'", cell.substr(0, 40))));
}

template float CsvReader::number<float>(std::size_t) const;
template double CsvReader::number<double>(std::size_t) const;
template std::int64_t CsvReader::number<std::int64_t>(std::size_t) const;
template std::uint64_t CsvReader::number<std::uint64_t>(std::size_t) const;

void CsvReader::refuse(std::string_view problem) const {
    throw InputError(fmt::format("{}:{}: {}", file_, rowLine_, problem));
}

void CsvReader::refuse(std::size_t column, std::string_view problem) const {
    const bool named = column < names_.size() && !names_[column].empty();
    refuse(fmt::format("{}: {}", named ? names_[column] : fmt::format("column {}", column + 1), problem));
}

}  // namespace orrery
