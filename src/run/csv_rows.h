#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <orrery/engine/buffer.h>
#include <orrery/engine/types.h>

namespace orrery {

/// A user's text as one cell, which a spreadsheet will show as text.
[[nodiscard]] std::string csvText(std::string text);

/// The text of some rows of a table.
class CsvRows {
public:
    /// Numbers are written with the fewest digits that read back exactly.
    void add(const Number& value);
    void add(float value);
    /// Stays text in a spreadsheet.
    void addText(std::string_view text);
    void endRow() { text_[size_ - 1] = '\n'; }

    /// Adds what other rows' text() gave.
    void append(std::string_view text);
    void clear() { size_ = 0; }
    [[nodiscard]] std::string_view text() const { return {text_.data(), size_}; }

private:
    template <class T>
    void addNumber(T value);

    Buffer<char> text_;
    std::size_t size_ = 0;
};

}  // namespace orrery
