#include "run/csv_file.h"

#include <array>
#include <charconv>
#include <iomanip>
#include <sstream>
#include <utility>

namespace orrery {
namespace {

std::string headerCell(std::string name) {
    // A spreadsheet would take these for the start of a formula.
    if (name.find_first_of("=+-@\t\r") == 0) name.insert(0, "'");
    if (name.find_first_of(",;\t\"\r\n") == std::string::npos) return name;
    return (std::ostringstream() << std::quoted(name, '"', '"')).str();
}

template <class T>
void appendCell(std::string& row, T value) {
    std::array<char, 32> digits;
    row.append(digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr);
    row += ',';
}

}  // namespace

CsvFile::CsvFile(const std::filesystem::path& path, std::span<const std::string> header) : file_(path) {
    for (const std::string& name : header) pending_ += headerCell(name) + ',';
    endRow();
}

void CsvFile::add(const Number& value) {
    std::visit([&](auto held) { appendCell(pending_, held); }, value);
}

void CsvFile::add(float value) { appendCell(pending_, value); }

void CsvFile::endRow() {
    constexpr std::size_t kMostPending = 1 << 18;
    pending_.back() = '\n';
    if (pending_.size() > kMostPending) flush();
}

void CsvFile::flush() { file_.append(std::exchange(pending_, {})); }

}  // namespace orrery
