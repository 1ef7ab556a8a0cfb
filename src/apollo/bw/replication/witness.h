#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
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

    std::uint32_t arrival = 0;  ///< Its places in two rotas.
    std::uint32_t turn = 0;

    double credit = 0;  ///< Bytes; a debt if negative.
    std::vector<Journal::Number> own;
    View view;
};

/// An order of witnesses that matters only to the cache. Each keeps its place in `Place`, so that it can leave at once.
template <std::uint32_t Witness::* Place>
class Rota {
public:
    [[nodiscard]] std::size_t size() const { return order_.size(); }
    [[nodiscard]] Witness& operator[](std::size_t place) const { return *order_[place]; }

    void add(Witness& witness) {
        witness.*Place = order_.size();
        order_.push_back(&witness);
    }

    void remove(const Witness& witness) {
        order_.back()->*Place = witness.*Place;
        order_[witness.*Place] = order_.back();
        order_.pop_back();
    }

    template <class KeyOf>
    void sortBy(const KeyOf& keyOf) {
        using Keyed = std::pair<decltype(keyOf(*order_[0])), Witness*>;
        std::vector<Keyed> keyed;
        keyed.reserve(size());
        for (Witness* witness : order_) keyed.emplace_back(keyOf(*witness), witness);
        if (std::ranges::is_sorted(keyed, {}, &Keyed::first)) return;
        std::ranges::sort(keyed, {}, &Keyed::first);
        order_.clear();
        for (const Keyed& each : keyed) add(*each.second);
    }

private:
    std::vector<Witness*> order_;
};

}  // namespace apollo::bw::replication
