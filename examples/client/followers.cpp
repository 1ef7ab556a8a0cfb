// Bots that greet each other, and walk towards the nearest entity: followers URL

#include <algorithm>
#include <iostream>

#include <orrery/client/bots.h>

using namespace orrery::client;

class Follower : public Client {
public:
    using Client::Client;

protected:
    void onEnter(const Entity& entity) override {
        if (entity.type().name == "Avatar") callCell("say", {"hello"});
    }

    void onCall(const Entity& entity, const MethodDef& method, const List& args) override {
        if (method.name == "hear") std::cout << entity.id() << " says " << args[0].as<std::string>() << '\n';
    }

    void onTick() override {
        const auto distance = [&](const Entity& entity) { return wayTo(entity.position()).length(); };
        const auto nearest = std::ranges::min_element(entities(), {}, distance);
        if (nearest == entities().end()) return;
        move(player()->position() + wayTo(nearest->position()) * 0.1F, player()->direction());
    }
};

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const auto makeBot = [](const std::string& name, const std::string& password) {
        return std::make_shared<Follower>(name, password);
    };
    const BotReport report = runBots({.url = argv[1], .count = 3, .seconds = 0.5}, makeBot);
    std::cout << report.text();
    return report.stayed == 3 ? 0 : 1;
}
