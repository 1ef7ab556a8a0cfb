#include "apollo/bw/defs/section.h"

#include <fmt/core.h>
#include <pugixml.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>
#include <sstream>

#include <apollo/bw/error.h>

namespace apollo::bw {
namespace {

constexpr std::uintmax_t kMaxFileBytes = 8U << 20;
constexpr int kMaxElementDepth = 200;

std::string trimmed(std::string_view text) {
    constexpr std::string_view kBlanks = " \t\r\n";
    const std::size_t first = text.find_first_not_of(kBlanks);
    if (first == std::string_view::npos) return {};
    return std::string(text.substr(first, text.find_last_not_of(kBlanks) + 1 - first));
}

std::string contentsAsUtf8(const std::filesystem::path& file) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(file, error);
    if (error) throw DefinitionError(fmt::format("{}:1: {}", file.string(), error.message()));
    if (size > kMaxFileBytes) {
        throw DefinitionError(
            fmt::format("{}:1: a definition file may have {} MB", file.string(), kMaxFileBytes >> 20));
    }
    std::string text(size, '\0');
    if (!std::ifstream(file, std::ios::binary).read(text.data(), std::ssize(text))) {
        throw DefinitionError(fmt::format("{}:1: the file cannot be read", file.string()));
    }
    if (!text.starts_with("\xff\xfe") && !text.starts_with("\xfe\xff")) return text;
    pugi::xml_document wide;
    if (const auto parsed = wide.load_buffer(text.data(), text.size(), pugi::parse_full | pugi::parse_ws_pcdata);
        !parsed) {
        throw DefinitionError(fmt::format("{}:1: in this UTF-16 file: {}", file.string(), parsed.description()));
    }
    std::ostringstream narrow;
    wide.save(narrow, "", pugi::format_raw | pugi::format_no_declaration, pugi::encoding_utf8);
    return narrow.str();
}

/// Just past the comment that opens at `at` and those nested in it; npos if they are not all closed.
std::size_t endOfNestedComment(std::string_view text, std::size_t at) {
    for (int open = 0; at < text.size();) {
        if (text.substr(at).starts_with("<!--")) {
            ++open;
            at += 4;
        } else if (text.substr(at).starts_with("-->")) {
            at += 3;
            if (--open == 0) return at;
        } else {
            ++at;
        }
    }
    return std::string_view::npos;
}

/// Turns comments into blanks, which keeps every offset and line.
void blankComments(std::string& text) {
    bool nesting = true;  // Until that leaves a comment open: the file then means them as XML does.
    for (std::size_t at = 0; (at = text.find("<!", at)) != std::string::npos;) {
        if (text.compare(at, 4, "<!--") != 0) {
            at = text.compare(at, 9, "<![CDATA[") == 0 ? text.find("]]>", at) : at + 2;
            continue;
        }
        const std::size_t end = nesting ? endOfNestedComment(text, at) : std::string::npos;
        nesting = end != std::string::npos;
        const std::size_t close = nesting ? end - 3 : text.find("-->", at + 4);
        if (close == std::string::npos) return;
        for (; at < close + 3; ++at) text[at] = text[at] == '\n' ? '\n' : ' ';
    }
}

class SectionReader {
public:
    explicit SectionReader(const std::filesystem::path& file)
        : file_(std::make_shared<std::string>(file.string())), text_(contentsAsUtf8(file)) {
        blankComments(text_);
        const char lineEnd = text_.find('\n') == std::string::npos ? '\r' : '\n';
        for (std::size_t at = 0; at < text_.size(); ++at) {
            if (text_[at] == lineEnd) lineEnds_.push_back(static_cast<std::ptrdiff_t>(at));
        }
    }

    [[nodiscard]] Section root() const {
        pugi::xml_document document;
        const auto parse = [&](std::size_t size) {
            return document.load_buffer(text_.data(), size, pugi::parse_default, pugi::encoding_utf8);
        };
        if (const pugi::xml_parse_result parsed = parse(text_.size()); !parsed) {
            const std::string closing = fmt::format("</{}>", document.document_element().name());
            const std::size_t end = text_.find(closing);
            if (end == std::string::npos || !parse(end + closing.size())) {
                at(parsed.offset).refuse(fmt::format("this is not XML: {}", parsed.description()));
            }
        }
        return convert(document.document_element(), 0);
    }

private:
    [[nodiscard]] Section at(std::ptrdiff_t offset) const {
        Section section;
        section.file = file_;
        section.line = 1 + (std::ranges::lower_bound(lineEnds_, offset) - lineEnds_.begin());
        return section;
    }

    [[nodiscard]] Section convert(const pugi::xml_node& node, int depth) const {
        Section section = at(node.offset_debug());
        if (depth > kMaxElementDepth) section.refuse(fmt::format("elements may nest {} deep", kMaxElementDepth));
        section.name = node.name();
        for (const pugi::xml_attribute& attribute : node.attributes()) {
            Section& added = section.attributes.emplace_back(at(node.offset_debug()));
            added.name = attribute.name();
            added.ownText = trimmed(attribute.value());
        }
        for (const pugi::xml_node& child : node.children()) {
            if (child.type() == pugi::node_element) {
                section.children.push_back(convert(child, depth + 1));
            } else {
                section.hasSplitText = !section.ownText.empty();
                section.ownText = trimmed(child.value());
            }
        }
        return section;
    }

    std::shared_ptr<const std::string> file_;
    std::string text_;
    std::vector<std::ptrdiff_t> lineEnds_;
};

template <class Number>
bool parseWhole(std::string_view text, Number& number) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size();
}

}  // namespace

Section Section::read(const std::filesystem::path& file) { return SectionReader(file).root(); }

const Section* Section::find(std::string_view wanted) const {
    for (const std::vector<Section>* sections : {&children, &attributes}) {
        const auto found = std::ranges::find(*sections, wanted, &Section::name);
        if (found != sections->end()) return &*found;
    }
    return nullptr;
}

const Section& Section::require(std::string_view wanted) const {
    const Section* found = find(wanted);
    if (found == nullptr) refuse(fmt::format("<{}> needs a <{}>", name, wanted));
    return *found;
}

std::vector<const Section*> Section::within(std::string_view wanted) const {
    std::vector<const Section*> found;
    for (const Section& group : children) {
        if (group.name != wanted) continue;
        for (const Section& child : group.children) found.push_back(&child);
    }
    return found;
}

const std::string& Section::text() const {
    if (hasSplitText) refuse(fmt::format("<{}> has text in two places", name));
    return ownText;
}

std::string Section::word() const {
    std::string word = text();
    for (char& letter : word) letter = letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
    return word;
}

bool Section::flag() const {
    const std::string said = word();
    if (said == "TRUE" || said == "1") return true;
    if (said != "FALSE" && said != "0") refuse(fmt::format("<{}> must be true or false, not '{}'", name, text()));
    return false;
}

bool Section::flag(std::string_view child, bool otherwise) const {
    const Section* found = find(child);
    return found == nullptr ? otherwise : found->text().empty() || found->flag();
}

float Section::distance() const {
    float metres = 0;
    if (!parseWhole(text(), metres) || !std::isfinite(metres) || metres < 0) {
        refuse(fmt::format("<{}> must be a distance such as 12.5, not '{}'", name, text()));
    }
    return metres;
}

std::uint32_t Section::count(std::uint32_t most) const {
    std::uint32_t number = 0;
    if (!parseWhole(text(), number) || number > most) {
        refuse(fmt::format("<{}> must be a whole number from 0 to {}, not '{}'", name, most, text()));
    }
    return number;
}

void Section::refuse(std::string_view problem) const {
    throw DefinitionError(fmt::format("{}:{}: {}", *file, line, problem));
}

}  // namespace apollo::bw
