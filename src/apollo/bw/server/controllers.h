#pragma once

#include <map>
#include <optional>
#include <vector>

#include <apollo/bw/cell.h>

namespace apollo::bw {

/// Movements and traps. Each tick they run oldest first, and one made meanwhile waits for the next.
class Controllers {
public:
    explicit Controllers(Realm& realm) : realm_(realm) {}

    /// Towards `target`, or else `destination`.
    ControllerId addMovement(CellEntity& owner, EntityId target, Vector3 destination, float speed, MoveOptions options);
    ControllerId addTrap(CellEntity& owner, Trap trap);
    bool cancel(CellEntity& owner, ControllerId id);
    void cancelAll(CellEntity& owner);

    void moveAll();
    void springTraps();

private:
    static constexpr std::size_t kMaxTrapsAnEntity = 1024;

    struct Movement {
        CellEntity* owner;
        EntityId target;
        Vector3 destination;
        double stride;  ///< Metres a tick.
        MoveOptions options;
    };

    struct SetTrap {
        CellEntity* owner;
        Trap trap;
        std::vector<EntityView> inside = {};  ///< By id.
    };

    enum class Progress : std::uint8_t { Underway, Arrived, Failed };

    [[nodiscard]] ControllerId newId();
    Progress step(const Movement& movement);
    void spring(SetTrap& set);

    Realm& realm_;
    std::map<ControllerId, Movement> movements_;
    std::map<ControllerId, SetTrap> traps_;
    std::vector<EntityView> found_;
};

}  // namespace apollo::bw
