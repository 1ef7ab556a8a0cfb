#pragma once

#include <cstdint>
#include <vector>

#include <apollo/bw/population.h>
#include <apollo/bw/sessions.h>

#include "apollo/bw/replication/view.h"

namespace apollo::bw::replication {

/// Where a player's cell part is, exactly.
struct Whereabouts {
    SpaceId space = 0;
    Vector3 position;
    Vector3 direction;

    bool operator==(const Whereabouts&) const = default;
};

/// A client that has a player, and what it has been told.
struct Witness {
    Witness(ClientId number, Link& way, std::pmr::memory_resource* memory) : client(number), link(&way), view(memory) {}

    /// From the table, without a look at the cell part unless its row has moved.
    [[nodiscard]] Whereabouts whereabouts() {
        if (row >= places->table->rows() || places->ids()[row] != player) row = cell->row();
        return {places->space(row), places->position(row), places->direction(row)};
    }

    ClientId client;
    Link* link;
    EntityId player = INVALID_ENTITY_ID;
    const Population* places = nullptr;  ///< Of the player's type.
    orrery::Row row = 0;
    const CellEntity* cell = nullptr;  ///< The player's, from when the client is told of it.
    orrery::Sight sight;

    /// Where the client takes its player to be: where it was last put, or has moved since.
    Whereabouts believed;
    bool mustBePlaced = false;
    /// Counts the times that it was put somewhere. A move that was made before it heard of the last is ignored.
    std::uint8_t placings = 0;

    double credit = 0;  ///< Bytes; a debt if negative.
    std::vector<Journal::Number> own;
    View view;
};

}  // namespace apollo::bw::replication
