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

/// Such as 1,234 or -12.000.
bool mayBeThousands(std::string_view number) {
    number.remove_prefix(std::min(number.find_first_not_of("+-"), number.size()));
    const std::size_t mark = number.find_first_of(".,");
    return mark >= 1 && mark <= 3 && number.size() == mark + 4 && number[0] != '0' &&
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

std::optional<double> parseDecimal(std::string_view text) {
    const auto direct = parseExactly<double>(text);
    return direct ? direct : parseExactly<double>(spelledAsInC(text));
}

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
    const auto isRemark = [](const std::vector<std::string>& cells) {
        return cells[0].starts_with("# ") || cells[0].starts_with("sep=");
    };
    std::map<std::size_t, std::size_t, std::greater<>> rowsOfWidth;
    CsvReader sample = *this;
    for (std::size_t row = 0; row < kRowsSampled && sample.next(); ++row) {
        if (isRemark(sample.cells_)) continue;
        // A title is seldom all numbers, which settles a small file with many titles.
        const bool numeric = parseDecimal(sample.cells_.back()).has_value();
        rowsOfWidth[sample.cells_.size()] += numeric || sample.cells_.size() > 1 ? kRowsSampled : 1;
        for (const std::string& cell : sample.cells_) {
            if (!parseDecimal(cell) || mayBeThousands(cell)) continue;
            sawDecimalComma_ = sawDecimalComma_ || cell.find(',') != std::string::npos;
            sawDecimalPoint_ = sawDecimalPoint_ || cell.find('.') != std::string::npos;
        }
    }
    if (rowsOfWidth.empty()) refuse("there is no table here");
    const std::size_t width = std::ranges::max_element(rowsOfWidth, {}, [](auto entry) { return entry.second; })->first;
    const auto isTitle = [&](const std::vector<std::string>& cells) {
        return isRemark(cells) || (cells.size() < width && !parseDecimal(cells[0]));
    };
    for (sample = *this; sample.next() && isTitle(sample.cells_);) {
        rest_ = sample.rest_;
        nextLine_ = sample.nextLine_;
    }
}

void CsvReader::readCell(std::string& cell) {
    const auto isBlank = [&](char letter) { return letter == ' ' || (letter == '\t' && separator_ != '\t'); };
    while (!rest_.empty() && isBlank(rest_[0])) rest_.remove_prefix(1);
    cell.clear();
    // Two quoted pieces side by side stand for one with a quotation mark in it.
    while (rest_.starts_with('"')) {
        const std::size_t close = rest_.find('"', 1);
        if (close == std::string_view::npos) refuse("a quotation mark is not closed");
        const std::string_view piece = rest_.substr(1, close - 1);
        nextLine_ += std::ranges::count(piece, '\n');
        rest_.remove_prefix(close + 1);
        cell.append(piece).append(rest_.starts_with('"') ? "\"" : "");
    }
    const auto ends = [&](char letter) { return letter == separator_ || letter == '\n' || letter == '\r'; };
    const auto size = static_cast<std::size_t>(std::ranges::find_if(rest_, ends) - rest_.begin());
    cell.append(rest_.substr(0, size));
    rest_.remove_prefix(size);
    cell.erase(cell.find_last_not_of(" \t") + 1);
    cell.erase(0, cell.find_first_not_of(" \t"));
}

void CsvReader::readRow() {
    rowLine_ = nextLine_;
    std::size_t count = 0;
    std::size_t filled = 0;
    for (bool more = true; more;) {
        if (count == kMaxCellsARow) refuse(fmt::format("a row has at most {} cells", kMaxCellsARow));
        if (count == cells_.size()) cells_.emplace_back();
        readCell(cells_[count]);
        if (!cells_[count++].empty()) filled = count;
        more = rest_.starts_with(separator_);
        rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
    }
    cells_.resize(filled);
    ++nextLine_;
}

bool CsvReader::next() {
    do {
        if (rest_.empty()) return false;
        readRow();
    } while (cells_.empty());
    if (names_.empty()) return true;
    if (cells_.size() > names_.size()) {
        refuse(fmt::format("has {} cells, but the header has {}", cells_.size(), names_.size()));
    }
    cells_.resize(names_.size());
    return true;
}

std::vector<std::string> CsvReader::header() {
    if (!next()) refuse("there is no table here");
    std::set<std::string_view> seen;
    for (std::string& name : cells_) {
        // As CsvFile and spreadsheets keep a name from being taken for a formula.
        if (name.starts_with('\'') && name.find_first_of("=+-@") == 1) name.erase(0, 1);
        if (!name.empty() && !seen.insert(name).second) refuse(fmt::format("two columns are called '{}'", name));
    }
    if (std::ranges::all_of(seen, [](std::string_view name) { return parseDecimal(name).has_value(); })) {
        refuse("expected a header with a name for each column, but found numbers");
    }
    return names_ = cells_;
}

std::string CsvReader::plain(std::size_t column) const {
    const std::string& cell = cells_.at(column);
    const bool comma = cell.find(',') != std::string::npos;
    if ((!comma && separator_ == ',' && !cell.starts_with('+')) || !parseDecimal(cell)) return cell;
    const bool markKnown =
        comma ? sawDecimalComma_ && !sawDecimalPoint_ : !sawDecimalComma_ && (sawDecimalPoint_ || separator_ != ';');
    if (!markKnown && mayBeThousands(cell)) {
        refuse(column, fmt::format("'{0}' may be a fraction or thousands; write {0}0 for the one, or leave out the "
                                   "mark for the other",
                                   cell));
    }
    return spelledAsInC(cell);
}

template <class T>
T CsvReader::number(std::size_t column) const {
    const std::string text = plain(column);
    if (const auto value = parseExactly<T>(text)) return *value;
    if constexpr (std::is_integral_v<T>) {
        // 200.0 and 1e6, as far as a double is exact.
        const auto real = parseExactly<double>(text);
        if (real && std::trunc(*real) == *real && std::abs(*real) <= 0x1p53 && (std::is_signed_v<T> || *real >= 0)) {
            return static_cast<T>(*real);
        }
    }
    const char* whole = std::is_signed_v<T> ? "a whole number" : "a whole number from 0";
    refuse(column, fmt::format("must be {}, not {}", std::is_integral_v<T> ? whole : "a number",
                               text.empty() ? "empty" : "'" + cells_[column].substr(0, 40) + "'"));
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
