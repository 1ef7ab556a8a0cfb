#include "run/sweep/conditions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "run/csv_reader.h"
#include "run/files.h"
#include "run/sweep/number.h"

namespace orrery {
namespace {

/// Splits at each `separator` that is outside quotes and brackets, and trims the pieces.
std::vector<std::string> splitOutsideBrackets(std::string_view text, char separator) {
    std::vector<std::string> pieces(1);
    int depth = 0;
    char quote = 0;
    bool escaped = false;
    for (const char letter : text) {
        if (quote != 0) {
            if (letter == quote && !escaped) quote = 0;
            escaped = quote == '"' && letter == '\\' && !escaped;
        } else if (letter == separator && depth == 0) {
            pieces.emplace_back();
            continue;
        } else if (letter == '"' || letter == '\'') {
            quote = letter;
        } else {
            depth +=
                static_cast<int>(letter == '[' || letter == '{') - static_cast<int>(letter == ']' || letter == '}');
        }
        pieces.back() += letter;
    }
    for (std::string& piece : pieces)
        piece.erase(piece.find_last_not_of(' ') + 1).erase(0, piece.find_first_not_of(' '));
    return pieces;
}

/// The values of FROM:TO:STEP, both ends included; anything else stands for itself.
std::vector<std::string> expandRange(const std::string& key, const std::string& text) {
    std::vector<double> numbers;
    for (const std::string& piece : splitOutsideBrackets(text, ':')) {
        const std::optional<double> number = readNumber<double>(piece);
        if (!number) return {text};
        numbers.push_back(*number);
    }
    if (numbers.size() == 1) return {text};
    const double steps = numbers.size() == 3 ? std::floor(((numbers[1] - numbers[0]) / numbers[2]) + 1e-9) : -1;
    if (!(steps >= 0 && steps < SweepRequest::kMaxRuns)) {
        throw InputError(fmt::format("--vary: {}: '{}' must be FROM:TO:STEP, and reach TO in under {} steps", key, text,
                                     SweepRequest::kMaxRuns));
    }
    std::vector<std::string> values;
    for (int step = 0; step <= steps; ++step) {
        // Fewer digits than a double has, so that 0.1 + 0.2 is written 0.3.
        const double value = numbers[0] + (step * numbers[2]);
        values.push_back(fmt::format("{:.14g}", std::abs(value) < std::abs(numbers[2]) * 1e-9 ? 0 : value));
    }
    return values;
}

}  // namespace

Conditions::Conditions(const SweepRequest& request) {
    if (!request.design.empty()) addDesign(request.design);
    for (const std::string& vary : request.vary) {
        const std::string key = splitOutsideBrackets(vary, '=').front();
        const std::size_t equals = vary.find('=', key.size());
        if (key.empty() || equals == std::string::npos) {
            throw InputError(fmt::format("--vary: expected KEY=A,B,... or KEY=FROM:TO:STEP, not '{}'", vary));
        }
        Levels levels;
        for (const std::string& piece : splitOutsideBrackets(vary.substr(equals + 1), ',')) {
            if (piece.empty()) throw InputError(fmt::format("--vary: {}: a value is empty", key));
            for (const std::string& value : expandRange(key, piece)) levels.push_back({value});
        }
        add({key}, std::move(levels));
    }
}

void Conditions::addDesign(const std::filesystem::path& file) {
    constexpr std::size_t kMaxBytes = std::size_t{1} << 28;
    const std::string text = readFile(file, kMaxBytes);
    CsvReader reader(text, file.string());
    const std::vector<std::string> header = reader.header();
    Levels levels;
    while (levels.size() <= SweepRequest::kMaxRuns && reader.next()) {
        designLines_.push_back(reader.line());
        std::vector<std::string>& level = levels.emplace_back();
        for (std::size_t column = 0; column < header.size(); ++column) {
            if (header[column].empty()) continue;  // The row numbers of R and pandas.
            const std::string lower = lowerCase(reader.cells()[column]);
            level.push_back(lower == "true" || lower == "false" ? lower : reader.plain(column));
        }
    }
    if (levels.empty()) reader.refuse("a design needs a row of values under its keys");
    std::vector<std::string> keys = header;
    std::erase(keys, "");
    add(keys, std::move(levels));
}

void Conditions::add(const std::vector<std::string>& keys, Levels levels) {
    for (const std::string& key : keys) {
        if (std::ranges::count(keys_, key) > 0) throw InputError(fmt::format("{}: is varied twice", key));
        keys_.push_back(key);
    }
    count_ = std::min(count_ * levels.size(), SweepRequest::kMaxRuns + 1);
    factors_.push_back(std::move(levels));
}

std::set<std::uint64_t> Conditions::sample() const {
    constexpr std::uint64_t kSteps = 63;
    std::set<std::uint64_t> conditions{0};
    std::uint64_t stride = 1;
    for (const Levels& levels : factors_ | std::views::reverse) {
        for (std::uint64_t step = 1; step <= kSteps; ++step)
            conditions.insert((levels.size() - 1) * step / kSteps * stride);
        stride *= levels.size();
    }
    return conditions;
}

std::vector<std::string> Conditions::values(std::uint64_t condition) const {
    std::vector<std::string> values;
    for (const Levels& levels : factors_ | std::views::reverse) {
        const std::vector<std::string>& level = levels[condition % levels.size()];
        values.insert(values.begin(), level.begin(), level.end());
        condition /= levels.size();
    }
    return values;
}

std::optional<std::size_t> Conditions::designLine(std::uint64_t condition) const {
    if (designLines_.empty()) return std::nullopt;
    return designLines_[condition / (count_ / designLines_.size())];
}

}  // namespace orrery
