#include "space/edge_list_rows.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <orrery/engine/input_files.h>

namespace orrery {
namespace {

constexpr std::size_t kOpeningRows = 100;

/// How many times a character stands outside quotes and braces.
std::size_t countBare(std::string_view text, char wanted) {
    std::size_t count = 0;
    bool quoted = false;
    for (const char letter : text) {
        if (letter == '{' && !quoted) break;
        quoted = quoted != (letter == '"');
        count += letter == wanted && !quoted ? 1 : 0;
    }
    return count;
}

/// The first of tab, semicolon and comma that at least half of the rows with several fields have; else a space.
char separatorOf(const std::vector<std::pair<std::string, std::size_t>>& lines) {
    const auto rowsWith = [&](std::string_view letters) {
        return std::ranges::count_if(lines, [&](const auto& line) {
            return std::ranges::any_of(letters, [&](char letter) { return countBare(line.first, letter) > 0; });
        });
    };
    const auto several = std::max<std::ptrdiff_t>(rowsWith("\t;, "), 1);
    for (const std::string_view separator : {"\t", ";", ","}) {
        if (2 * rowsWith(separator) >= several) return separator[0];
    }
    return ' ';
}

}  // namespace

EdgeListRows::EdgeListRows(const std::filesystem::path& file) : file_(file), input_(openInput(file)) {
    if (!*input_ || std::filesystem::is_directory(file)) {
        throw std::invalid_argument(fmt::format("{}: cannot be opened as a file", file.string()));
    }
    std::vector<std::pair<std::string, std::size_t>> lines;
    for (std::string text; lines.size() < kOpeningRows && nextLine(text);) lines.emplace_back(text, line_);
    if (lines.empty()) refuse(1, "there are no edges, nodes or header here");
    separator_ = separatorOf(lines);
    for (const auto& [text, line] : lines) opening_.push_back(split(text, line));
}

bool EdgeListRows::next(Fields& row) {
    std::string text;
    if (!nextLine(text)) return false;
    row = split(std::move(text), line_);
    return true;
}

bool EdgeListRows::nextLine(std::string& text) {
    constexpr int kEnd = std::char_traits<char>::eof();
    std::streambuf& input = *input_->rdbuf();
    while (input.sgetc() != kEnd) {
        ++line_;
        text.clear();
        int letter = input.sbumpc();
        for (; letter != kEnd && letter != '\n' && letter != '\r'; letter = input.sbumpc()) {
            if (letter == 0) refuse(line_, "this is not plain text: save it as UTF-8, not UTF-16 or a workbook");
            if (text.size() == kMaxLine) refuse(line_, fmt::format("a line may have at most {} bytes", kMaxLine));
            text.push_back(static_cast<char>(letter));
        }
        if (letter == '\r' && input.sgetc() == '\n') input.sbumpc();
        if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
        if (text.starts_with("%%MatrixMarket")) refuse(line_, "this is a Matrix Market file, not an edge list");
        text.erase(text.find_last_not_of(" \t") + 1);
        text.erase(0, text.find_first_not_of(' '));
        const bool blank = text.find_first_not_of(" \t,;\"") == std::string::npos;
        if (!blank && text[0] != '#' && text[0] != '%' && !text.starts_with("sep=") && !text.starts_with("```"))
            return true;
    }
    return false;
}

EdgeListRows::Fields EdgeListRows::split(std::string text, std::size_t line) const {
    if (separator_ == ' ') {
        std::ranges::replace(text, '\t', ' ');
        text.erase(std::min(text.find(" #"), text.size()));
    }
    Fields row{.texts = {}, .line = line};
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (separator_ != ' ') at = std::min(text.find_first_not_of(' ', at), text.size());
        std::string field;
        const bool quoted = text[at] == '"';
        // Two quoted pieces side by side stand for one with a quotation mark in it.
        while (text[at] == '"') {
            const std::size_t close = text.find('"', at + 1);
            if (close == std::string::npos) refuse(line, "a quotation mark is not closed");
            field.append(text, at + 1, close - at - (text[close + 1] == '"' ? 0 : 1));
            at = close + 1;
        }
        const std::size_t end = std::min(text.find(separator_, at), text.size());
        std::string bare = text.substr(at, end - at);
        bare.erase(bare.find_last_not_of(" \t") + 1);
        if (quoted && !bare.empty()) refuse(line, "there is text after a closing quotation mark");
        row.texts.push_back(field + bare);
        at = end;
    }
    // Runs of blanks line the columns up.
    if (separator_ == ' ') std::erase(row.texts, "");
    while (!row.texts.empty() && row.texts.back().empty()) row.texts.pop_back();
    if (row.texts.empty()) refuse(line, "there is no name here");
    return row;
}

void EdgeListRows::refuse(std::size_t line, std::string_view problem) const {
    throw std::invalid_argument(fmt::format("{}:{}: {}", file_.string(), line, problem));
}

}  // namespace orrery
