#pragma once

#include <nlohmann/json.hpp>

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "run/input/document.h"

namespace orrery::viewer {

/// The one kind of message that the page gets: the length of a JSON head in four bytes, the head, and the arrays that
/// it points to, little-endian and each at a multiple of four.
class Frame {
public:
    Json head = Json::object();

    /// Returns what points to it: [offset, count].
    template <class T>
    [[nodiscard]] Json add(const std::vector<T>& values) {
        const Json pointer{body_.size(), values.size()};
        const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
        body_.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
        pad(body_);
        return pointer;
    }

    [[nodiscard]] std::string bytes() const {
        std::string text = head.dump(-1, ' ', false, Json::error_handler_t::replace);
        pad(text);
        const auto length = static_cast<std::uint32_t>(text.size());
        return std::string(reinterpret_cast<const char*>(&length), sizeof length).append(text).append(body_);
    }

private:
    static void pad(std::string& bytes) { bytes.append(-bytes.size() % 4, ' '); }

    std::string body_;
};

}  // namespace orrery::viewer
