#include "apollo/bw/defs/literal.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>

#include "apollo/bw/values/fit.h"

namespace apollo::bw {
namespace {

constexpr std::string_view kSpaces = " \t\r\n";

template <class Number, class... Base>
std::optional<Value> numberIn(std::string_view word, Base... base) {
    Number number{};
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number, base...);
    if (error != std::errc() || end != word.data() + word.size()) return std::nullopt;
    return number;
}

class LiteralParser {
public:
    explicit LiteralParser(std::string_view text) : whole_(text), rest_(text) {}

    Value all() {
        Value value = next(0);
        skipSpaces();
        if (!rest_.empty()) refuse();
        return value;
    }

private:
    [[noreturn]] void refuse() const {
        throw GameError(Fault::Value,
                        fmt::format("{} is not a plain value such as 12, 1.5, 'text', [1, 2] or {{'a': None}}",
                                    Value(whole_).show()));
    }

    void skipSpaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(kSpaces), rest_.size())); }

    bool take(std::string_view token) {
        skipSpaces();
        if (!rest_.starts_with(token)) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    /// Returns whether there was any comma.
    template <class ReadItem>
    bool itemsUntil(std::string_view closing, const ReadItem& readItem) {
        bool anyComma = false;
        for (; !take(closing); anyComma = true) {
            readItem();
            if (take(closing)) break;
            if (!take(",")) refuse();
        }
        return anyComma;
    }

    Value next(std::size_t depth) {
        List items;
        const auto readItem = [&] { items.push_back(next(Budget::below(depth))); };
        if (take("[")) {
            itemsUntil("]", readItem);
            return items;
        }
        if (take("(")) return itemsUntil(")", readItem) || items.empty() ? Value::tuple(items) : items[0];
        if (take("{")) return dict(Budget::below(depth));
        if (take("dict()")) return Dict();
        if (take("list()")) return List();
        for (const std::string quote : {"'", "\""}) {
            if (take(quote) || take("u" + quote)) return string(quote[0]);
            if (take("b" + quote)) return Value::blob(string(quote[0]));
        }
        return word();
    }

    Value dict(std::size_t depth) {
        Dict entries;
        itemsUntil("}", [&] {
            Value key = next(depth);
            if (!take(":")) refuse();
            entries.emplace_back(std::move(key), next(depth));
        });
        return entries;
    }

    char letter() {
        if (rest_.empty()) refuse();
        return std::exchange(rest_, rest_.substr(1)).front();
    }

    std::string string(char quote) {
        constexpr std::string_view kEscapes = "\\'\"nrt";
        constexpr std::string_view kEscaped = "\\'\"\n\r\t";
        std::string text;
        for (char next = letter(); next != quote; next = letter()) {
            if (next == '\\') {
                const std::size_t escape = kEscapes.find(letter());
                if (escape == std::string_view::npos) refuse();
                next = kEscaped[escape];
            }
            text += next;
        }
        return text;
    }

    Value word() {
        take("+");
        const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\r\n,:)]}"));
        rest_.remove_prefix(word.size());
        if (word == "None") return {};
        if (word == "True" || word == "False") return word == "True";
        auto number =
            word.starts_with("0x") ? numberIn<std::uint64_t>(word.substr(2), 16) : numberIn<std::int64_t>(word);
        if (!number) number = numberIn<std::uint64_t>(word);
        if (!number) number = numberIn<double>(word);
        if (!number) refuse();
        return *number;
    }

    std::string_view whole_;
    std::string_view rest_;
};

}  // namespace

Value parseLiteral(std::string_view text) { return LiteralParser(text).all(); }

std::string fromBase64(std::string_view text) {
    constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string bytes;
    std::uint32_t bits = 0;
    int held = 0;
    for (const char letter : text.substr(0, text.find_last_not_of('=') + 1)) {
        if (kSpaces.find(letter) != std::string_view::npos) continue;
        const std::size_t digit = kDigits.find(letter);
        if (digit == std::string_view::npos) {
            throw GameError(Fault::Value, fmt::format("{} is not base64", Value(text).show()));
        }
        bits = (bits << 6) | digit;
        held += 6;
        if (held >= 8) bytes += static_cast<char>(bits >> (held -= 8));
    }
    return bytes;
}

}  // namespace apollo::bw
