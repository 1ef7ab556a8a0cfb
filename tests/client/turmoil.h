#pragma once

#include <cmath>
#include <vector>

#include <apollo/bw/population.h>

#include "client/arena.h"

namespace arena {

/// Does at random all that a game and its world can do to what clients see.
class Turmoil {
public:
    Turmoil(Arena& arena, std::uint64_t seed) : server_(arena.server), random_(seed) {
        bw::Base& keeper = server_.createBase("Ghost");
        keeper.createInNewSpace();
        cellar_ = keeper.id();
        meadow_ = arena.put("Snare", {}).id();
        arena.tick(2);
    }

    void stir() {
        for (const bw::EntityId id : cells()) {
            for (int turns = 0; turns < 3 && server_.findCell(id) != nullptr; ++turns) trouble(*server_.findCell(id));
        }
        if (random_.chance(0.6)) {
            server_.createEntity(random_.pick(std::array{"Crate", "Kite", "Snare"}), anchor().spaceId(), anywhere());
        }
        if (server_.options().world) stirWorld(*server_.options().world);
    }

    Vector3 anywhere() { return {uniform(-60, 60), uniform(-3, 3), uniform(-60, 60)}; }
    Vector3 anyStep() {
        return Vector3{uniform(-1, 1), random_.chance(0.2) ? uniform(-1, 1) : 0, uniform(-1, 1)} * uniform(0, 3);
    }
    Vector3 anyDirection() { return {uniform(-3, 3), uniform(-3, 3), uniform(-7, 7)}; }

private:
    float uniform(double low, double high) { return static_cast<float>(random_.uniform(low, high)); }
    bw::CellEntity& anchor() { return *server_.findCell(random_.chance(0.25) ? cellar_ : meadow_); }

    [[nodiscard]] std::vector<bw::EntityId> cells() const {
        std::vector<bw::EntityId> ids;
        for (const bw::Population& population : server_.populations()) {
            if (population.table == nullptr || population.type->isActor) continue;
            for (const bw::EntityId id : population.ids()) {
                if (id != 0 && id != cellar_ && id != meadow_) ids.push_back(id);
            }
        }
        return ids;
    }

    void trouble(bw::CellEntity& cell) {
        const std::uint64_t choice = random_.below(200);
        if (choice < 40) {
            cell.setPosition(cell.position() + anyStep());
            return;
        }
        if (choice < 50) {
            cell.setDirection(anyDirection());
            return;
        }
        if (choice < 54) {
            cell.teleport(anchor().mailbox(), anywhere(), anyDirection());
            return;
        }
        if (choice < 55) {
            cell.teleport({}, cell.position() + Vector3{400, 500, 0}, cell.direction());
            return;
        }
        if (choice < 56) {
            cell.teleport({}, cell.position(), cell.direction());
            return;
        }
        if (choice < 70) {
            cell.set("health", ++serial_);
            return;
        }
        if (choice < 71) {
            cell.destroy();
            return;
        }
        if (choice < 140 && cell.typeName() == "Avatar") troubleAvatar(cell);
    }

    void troubleAvatar(bw::CellEntity& cell) {
        const std::string owner = std::to_string(cell.id());
        const std::size_t items = cell.get("bag").items().size();
        const auto item = static_cast<std::uint32_t>(random_.below(items));
        const int serial = ++serial_;
        switch (random_.below(items > 0 ? 14 : 11)) {
            case 0: cell.setAoIRadius(uniform(0, 70), random_.chance(0.5) ? 0 : 5); break;
            case 1: cell.set("cellSecret", "secret " + std::to_string(serial)); break;
            case 2: server_.findBase(cell.id())->set("baseSecret", "secret " + std::to_string(serial)); break;
            case 3: server_.findBase(cell.id())->set("gold", serial); break;
            case 4: cell.set("diary", "diary of <" + owner + ">" + std::to_string(serial)); break;
            case 5: cell.set("repute", "repute of <" + owner + ">" + std::to_string(serial)); break;
            case 6: cell.set("hat", serial); break;
            case 7: cell.get("mood").items().size() > 3 ? cell.set("mood", List()) : cell.append("mood", serial); break;
            case 8: cell.allClients().call("count", serial); break;
            case 9: cell.otherClients().call("count", serial); break;
            case 10: cell.append("bag", bw::Dict{{"name", "épée"}, {"runes", List{1, -2}}}); break;
            case 11: cell.erase("bag", item); break;
            case 12: cell.setAt("bag", {item, "name"}, std::to_string(serial)); break;
            default: cell.append("bag", serial % 1000, {item, "runes"}); break;
        }
    }

    void stirWorld(orrery::Simulation& world) {
        auto& beetles = *world.find<orrery::Table>("beetle");
        const orrery::Bounds bounds = world.find<orrery::Area>("(area)")->bounds();
        const auto x = beetles.column<float>("x");
        const auto y = beetles.column<float>("y");
        for (int births = 0; births < 2; ++births) {
            const orrery::Row row = beetles.add(world.takeIds());
            x[row] = uniform(0, bounds.width);
            y[row] = uniform(0, bounds.height);
        }
        for (orrery::Row row = 0; row < beetles.rows(); ++row) {
            x[row] = bounds.confineX(x[row] + uniform(-2, 2));
            y[row] = bounds.confineY(y[row] + uniform(-2, 2));
            beetles.column<float>("heading")[row] = uniform(-180, 180);
            if (random_.chance(0.06)) beetles.remove(row);
        }
        beetles.commit(world.workers());
    }

    bw::Server& server_;
    orrery::Random random_;
    bw::EntityId cellar_;  ///< These two stay, each in a space of its own.
    bw::EntityId meadow_;
    int serial_ = 0;
};

}  // namespace arena
