#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace orrery {

/// Reads a table as spreadsheets, R and pandas save it, a row at a time:
///
///     CsvReader reader(text, "design.csv");
///     const std::vector<std::string> names = reader.header();
///     while (reader.next()) use(reader.cells());
///
/// The text is UTF-8, with any line ends. A byte-order mark, empty rows, blanks around a cell and titles above the
/// table are skipped. Every call throws InputError, with the file and line.
class CsvReader {
public:
    /// `text` must outlive the reader; `file` is for refusals. Of `separators`, the first that most rows have is used;
    /// with none, each line is one cell.
    CsvReader(std::string_view text, std::string file, std::string_view separators = "\t;,");

    /// Takes the first row as the columns' names, which must differ unless they are empty, as a row number's is. From
    /// then on every row has a cell for each name. Remarks in last columns that have no name are dropped.
    std::vector<std::string> header();

    /// Moves to the next row that holds anything; false at the end.
    bool next();
    /// Valid until next(). With no header, the last is not empty.
    [[nodiscard]] std::span<const std::string_view> cells() const { return cells_; }
    /// Where the row begins, from 1.
    [[nodiscard]] std::size_t line() const { return rowLine_; }

    /// A cell as C would spell it if it is a number, so without a plus sign and with a decimal point; else as it is.
    /// Refuses what may be a fraction or thousands, such as 1,234.
    [[nodiscard]] std::string plain(std::size_t column) const;
    /// Refuses a cell that is not exactly a T: float, double, std::int64_t or std::uint64_t.
    template <class T>
    [[nodiscard]] T number(std::size_t column) const;

    [[noreturn]] void refuse(std::string_view problem) const;
    [[noreturn]] void refuse(std::size_t column, std::string_view problem) const;

private:
    /// Where the next such letter is, or the text's end. Kept, since a file may have none.
    struct LineEnd {
        char letter;
        const char* next = nullptr;
    };

    void skipTitles();
    void readHeaderAbove();
    [[nodiscard]] std::string_view restOfLine();
    void readRow();
    [[nodiscard]] std::string_view readCell();
    [[nodiscard]] std::string readQuoted();
    void refuseIfAmbiguous(std::size_t column) const;

    std::string_view rest_;
    std::array<LineEnd, 2> lineEnds_{{{'\n'}, {'\r'}}};
    std::string file_;
    char separator_;
    std::size_t nextLine_ = 1;
    std::size_t rowLine_ = 1;
    std::string_view lastTitle_;  ///< The text from that row on.
    std::size_t lastTitleLine_ = 0;
    std::size_t rowWidth_ = 0;     ///< With its last, empty cells.
    std::size_t headerWidth_ = 0;  ///< Likewise.
    bool sawDecimalComma_ = false;
    bool sawDecimalPoint_ = false;
    std::vector<std::string> names_;
    std::vector<std::string_view> cells_;  ///< In the text, or in `unquoted_`.
    std::forward_list<std::string> unquoted_;
};

/// All of `text` as a number, with a point or a comma before its fraction.
[[nodiscard]] std::optional<double> parseDecimal(std::string_view text);

/// In ASCII.
[[nodiscard]] std::string lowerCase(std::string_view text);

}  // namespace orrery
