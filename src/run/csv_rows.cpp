#include "run/csv_rows.h"

#include <algorithm>
#include <charconv>

#include "run/files.h"

namespace orrery {

std::string csvText(std::string text) {
    // A spreadsheet would take these for the start of a formula.
    if (text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
    if (text.find_first_of(",;\t\"\r\n") == std::string::npos) return text;
    for (std::size_t at = 0; (at = text.find('"', at)) != std::string::npos; at += 2) text.insert(at, 1, '"');
    return '"' + text + '"';
}

template <class T>
void CsvRows::addNumber(T value) {
    constexpr std::size_t kLongest = 32;
    char* cell = text_.reserve(size_ + kLongest) + size_;
    char* end = std::to_chars(cell, cell + kLongest, value).ptr;
    *end = ',';
    size_ += end - cell + 1;
}

void CsvRows::add(const Number& value) {
    std::visit([&](auto held) { this->addNumber(held); }, value);
}

void CsvRows::add(float value) { addNumber(value); }

void CsvRows::addText(std::string_view text) {
    const auto isHarmless = [](char letter) { return isPlainLetter(letter) || letter == '[' || letter == ']'; };
    if (!text.starts_with('-') && std::ranges::all_of(text, isHarmless)) {
        append(text);
    } else {
        append(csvText(std::string(text)));
    }
    append(",");
}

void CsvRows::append(std::string_view text) {
    std::ranges::copy(text, text_.reserve(size_ + text.size()) + size_);
    size_ += text.size();
}

}  // namespace orrery
