#pragma once

#include <nlohmann/json.hpp>

#include <cstring>
#include <string>
#include <vector>

#include "support/raw_client.h"

namespace orrery {

/// What the viewer's page is to the server.
class Watcher : public RawClient {
public:
    using Head = nlohmann::ordered_json;

    explicit Watcher(const std::string& link) : RawClient(std::stoi(link.substr(link.rfind(':') + 1))) {
        upgrade("/watch?" + link.substr(link.find('#') + 1));
    }

    void say(const Head& message) const { send(message.dump()); }

    /// Reads the next frame into `head`, without answering it. False if the connection has ended instead.
    bool next() {
        for (frame = receive(); frame.opcode == Ping; frame = receive()) send(frame.payload, Pong);
        if (frame.opcode != Binary) return false;
        std::uint32_t length = 0;
        std::memcpy(&length, frame.payload.data(), sizeof length);
        head = Head::parse(frame.payload.substr(sizeof length, length));
        body_ = sizeof length + length;
        return true;
    }

    /// Reads and answers frames until one has `value` at `pointer`; with no value, until one has anything there.
    void await(const std::string& pointer, const Head& value = nullptr) {
        const Head::json_pointer place(pointer);
        do {
            if (!next()) throw std::runtime_error("the connection ended before " + pointer);
            send(R"({"do":"ack"})");
        } while (!head.contains(place) || (!value.is_null() && head[place] != value));
    }

    template <class T>
    [[nodiscard]] std::vector<T> array(const Head& pointer) const {
        const auto* first = reinterpret_cast<const T*>(&frame.payload[body_ + pointer[0].get<std::size_t>()]);
        return {first, first + pointer[1].get<std::size_t>()};
    }

    Frame frame;
    Head head;

private:
    std::size_t body_ = 0;
};

}  // namespace orrery
