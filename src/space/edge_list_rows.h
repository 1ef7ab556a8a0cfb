#pragma once

#include <cstddef>
#include <filesystem>
#include <istream>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// The rows of an edge list's file, split into fields, without comments and blank rows.
class EdgeListRows {
public:
    static constexpr std::size_t kMaxLine = 65536;

    struct Fields {
        std::vector<std::string> texts;  ///< The last is not empty.
        std::size_t line = 0;
    };

    /// Reads the first rows, to see what parts their fields.
    explicit EdgeListRows(const std::filesystem::path& file);

    [[nodiscard]] char separator() const { return separator_; }
    /// The first hundred or so.
    [[nodiscard]] const std::vector<Fields>& opening() const { return opening_; }
    /// Reads a row after those; false at the end.
    bool next(Fields& row);

    /// Throws std::invalid_argument.
    [[noreturn]] void refuse(std::size_t line, std::string_view problem) const;

private:
    bool nextLine(std::string& text);
    [[nodiscard]] Fields split(std::string text, std::size_t line) const;

    std::filesystem::path file_;
    std::unique_ptr<std::istream> input_;
    std::size_t line_ = 0;
    char separator_ = ' ';
    std::vector<Fields> opening_;
};

}  // namespace orrery
