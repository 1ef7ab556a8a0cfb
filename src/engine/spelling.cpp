#include <orrery/engine/spelling.h>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <utility>
#include <vector>

namespace orrery {
namespace {

/// Letters added, dropped, changed or swapped with their neighbour, whatever their case.
std::size_t editDistance(std::string_view a, std::string_view b) {
    const auto same = [&](std::size_t i, std::size_t j) {
        return std::tolower(static_cast<unsigned char>(a[i - 1])) == std::tolower(static_cast<unsigned char>(b[j - 1]));
    };
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    std::vector<std::size_t> above;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        const std::vector<std::size_t> twoAbove = std::exchange(above, row);
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (same(i, j) ? 0 : 1)});
            if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j)) row[j] = std::min(row[j], twoAbove[j - 2] + 1);
        }
    }
    return row.back();
}

}  // namespace

std::optional<std::string> nearestWord(std::string_view word, std::span<const std::string> choices) {
    constexpr std::size_t kLongestWord = 200;
    std::optional<std::string> nearest;
    if (word.size() > kLongestWord) return nearest;
    std::size_t fewestEdits = std::max<std::size_t>(1, (word.size() + 1) / 3) + 1;
    for (const std::string& choice : choices) {
        const std::size_t edits = editDistance(word, choice);
        if (edits < fewestEdits) {
            fewestEdits = edits;
            nearest = choice;
        }
    }
    return nearest;
}

std::string suggest(std::string_view word, std::span<const std::string> choices) {
    if (const auto nearest = nearestWord(word, choices)) return fmt::format("did you mean '{}'?", *nearest);
    return choices.empty() ? "there are none" : fmt::format("the choices are: {}", fmt::join(choices, ", "));
}

}  // namespace orrery
