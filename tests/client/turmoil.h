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
        if (choice < 40) return cell.setPosition(cell.position() + anyStep());
        if (choice < 50) return cell.setDirection(anyDirection());
        if (choice < 54) return cell.teleport(anchor().mailbox(), anywhere(), anyDirection());
        if (choice < 55) return cell.teleport({}, cell.position() + Vector3{400, 500, 0}, cell.direction());
        if (choice < 56) return cell.teleport({}, cell.position(), cell.direction());
        if (choice < 70) return cell.set("health", ++serial_);
        if (choice < 71) return static_cast<void>(cell.destroy());
        if (choice < 140 && cell.typeName() == "Avatar") troubleAvatar(cell);
    }

    void troubleAvatar(bw::CellEntity& cell) {
        const std::string owner = std::to_string(cell.id());
        const std::size_t items = cell.get("bag").items().size();
        const auto item = static_cast<std::uint32_t>(random_.below(items));
        const int serial = ++serial_;
        switch (random_.below(items > 0 ? 14 : 11)) {
            case 0: return cell.setAoIRadius(uniform(0, 70), random_.chance(0.5) ? 0 : 5);
            case 1: return cell.set("cellSecret", "secret " + std::to_string(serial));
            case 2: return server_.findBase(cell.id())->set("baseSecret", "secret " + std::to_string(serial));
            case 3: return server_.findBase(cell.id())->set("gold", serial);
            case 4: return cell.set("diary", "diary of <" + owner + ">" + std::to_string(serial));
            case 5: return cell.set("repute", "repute of <" + owner + ">" + std::to_string(serial));
            case 6: return cell.set("hat", serial);
            case 7: return cell.get("mood").items().size() > 3 ? cell.set("mood", List()) : cell.append("mood", serial);
            case 8: return cell.allClients().call("count", serial);
            case 9: return cell.otherClients().call("count", serial);
            case 10: return cell.append("bag", bw::Dict{{"name", "épée"}, {"runes", List{1, -2}}});
            case 11: return cell.erase("bag", item);
            case 12: return cell.setAt("bag", {item, "name"}, std::to_string(serial));
            default: return cell.append("bag", serial % 1000, {item, "runes"});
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
