// The arena for one client in another process. Each line of input is an order, and is answered by a line of JSON.
//
//   open      a new connection        send HEX  a message from the client
//   tick      one tick                stir      one tick of turmoil, with the truth about all entities

#include <iomanip>
#include <iostream>

#include "client/turmoil.h"

namespace {

using namespace arena;

template <class Items, class Print>
void printAll(const char* brackets, const Items& items, const Print& print) {
    std::cout << brackets[0];
    for (const char* comma = ""; const auto& item : items) {
        std::cout << std::exchange(comma, ",");
        print(item);
    }
    std::cout << brackets[1];
}

void printValue(const Value& value) {
    if (value.isNumber()) {
        std::cout << value.number();
    } else if (value.isVector()) {
        printAll("[]", value.floats(), printValue);
    } else if (value.isSequence()) {
        printAll("[]", value.items(), printValue);
    } else if (value.kind() == Value::Kind::Dict) {
        printAll("{}", value.entries(), [](const auto& entry) {
            std::cout << std::quoted(entry.first.bytes()) << ':';
            printValue(entry.second);
        });
    } else {
        std::cout << std::quoted(value.bytes());
    }
}

Value truthAbout(bw::Server& server) {
    List all;
    for (const bw::Population& population : server.populations()) {
        if (population.table == nullptr) continue;
        for (const bw::EntityId id : population.ids()) {
            const bw::EntityView entity = *server.view(id);
            bw::Dict properties;
            for (const bw::PropertyDef& property : entity.type().properties) {
                if (property.side == bw::Side::Cell) properties.emplace_back(property.name, entity.get(property));
            }
            all.emplace_back(bw::Dict{{"id", id},
                                      {"type", entity.type().name},
                                      {"space", entity.spaceId()},
                                      {"position", entity.position()},
                                      {"direction", entity.direction()},
                                      {"properties", properties}});
        }
    }
    return all;
}

void stir(Arena& arena, Turmoil& turmoil) {
    turmoil.stir();
    for (bw::ClientId client = 1; client < 16; ++client) {
        bw::Proxy* player = arena.server.playerOf(client);
        if (player != nullptr && !player->cell()) player->createCellEntity();
        if (player != nullptr && player->hasCell()) {
            if (bw::CellEntity* cell = arena.server.findCell(player->id())) cell->setAoIRadius(40, 0);
        }
    }
}

void serve() {
    Arena arena({}, beetleWorld());
    Turmoil turmoil(arena, 9);
    for (const char* name : {"bob", "cat", "dan", "eve"}) arena.join(name);
    auto pipe = std::make_shared<Pipe>();
    bw::ClientId client = 0;
    for (std::string order; std::cin >> order;) {
        if (order == "open") client = arena.sessions.open(pipe = std::make_shared<Pipe>());
        if (std::string hex, message; order == "send" && std::cin >> hex) {
            for (std::size_t at = 0; at < hex.size(); at += 2)
                message += static_cast<char>(std::stoi(hex.substr(at, 2), nullptr, 16));
            arena.sessions.receive(client, message);
        }
        if (order == "stir") stir(arena, turmoil);
        if (order == "stir" || order == "tick") arena.tick();

        List messages;
        while (!pipe->waiting.empty()) {
            List bytes;
            for (const unsigned char byte : pipe->take()) bytes.emplace_back(byte);
            messages.emplace_back(std::move(bytes));
        }
        printValue(bw::Dict{{"messages", messages}, {"truth", order == "stir" ? truthAbout(arena.server) : List()}});
        std::cout << '\n' << std::flush;
    }
}

}  // namespace

int main() try {
    std::cout.precision(17);
    serve();
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
