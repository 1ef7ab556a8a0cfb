#include "serve/viewer/orders.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

#include "run/input/document.h"

namespace orrery::viewer {
namespace {

void demand(bool holds, const char* problem) {
    if (!holds) throw std::invalid_argument(problem);
}

std::uint64_t countIn(const Json& message, const char* key) {
    demand(message.at(key).is_number_unsigned(), "a count must be a whole number");
    return message[key].get<std::uint64_t>();
}

View viewIn(const Json& message) {
    View view{.map = countIn(message, "map"), .followed = countIn(message, "followed")};
    view.isTracking = message.value("tracking", false);
    if (message.contains("colour")) view.colour = message["colour"].get<std::string>();
    if (message.contains("box")) {
        const auto sides = message["box"].get<std::array<double, 4>>();
        view.box = {sides[0], sides[1], sides[2], sides[3]};
        demand(view.box->width() > 0 && view.box->height() > 0, "a box must not be empty");
    }
    return view;
}

/// As text, since JavaScript's numbers end at 2^53.
std::uint64_t seedIn(const std::string& text) {
    std::int64_t seed = -1;
    const char* end = std::from_chars(text.data(), text.data() + text.size(), seed).ptr;
    demand(seed >= 0 && end == text.data() + text.size(), "a seed is a whole number below 2^63");
    return seed;
}

Order orderIn(const Json& message, const std::string& verb) {
    constexpr std::array<std::string_view, 7> kVerbs{"play", "pause", "step", "speed", "save", "set", "restart"};
    const auto* const found = std::ranges::find(kVerbs, verb);
    demand(found != kVerbs.end(), "there is no such order");
    Order order{.verb = static_cast<Order::Verb>(found - kVerbs.begin()),
                .speed = message.value("speed", 0.0),
                .name = message.value("name", ""),
                .value = message.value("value", "")};
    demand(order.speed == 0 || (order.speed >= 0.1 && order.speed <= 1e6), "a speed is 0, or from 0.1 to a million");
    if (message.contains("seed")) order.seed = seedIn(message["seed"].get<std::string>());
    return order;
}

}  // namespace

std::variant<Ack, Ping, View, Order> parseMessage(std::string_view text) {
    const auto isShallow = [](int depth, Json::parse_event_t, const Json&) {
        demand(depth <= 2, "the message is nested too deeply");
        return true;
    };
    try {
        const Json message = Json::parse(text, isShallow);
        const auto verb = message.at("do").get<std::string>();
        if (verb == "ack") return Ack{};
        if (verb == "ping") return Ping{};
        if (verb == "view") return viewIn(message);
        return orderIn(message, verb);
    } catch (const Json::exception& error) {
        throw std::invalid_argument(error.what());
    }
}

std::string_view withoutTraceback(std::string_view failure) { return failure.substr(0, failure.find("\n\nAt:\n")); }

std::string reasonIn(std::string_view refusal, const Order& order) {
    const std::string setting = order.name + '=' + order.value + ": ";
    for (const std::string_view lead : {std::string_view("--set: "), std::string_view(setting)}) {
        if (refusal.starts_with(lead)) refusal.remove_prefix(lead.size());
    }
    return std::string(withoutTraceback(refusal));
}

}  // namespace orrery::viewer
