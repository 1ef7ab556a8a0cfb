#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include <apollo/bw/observer.h>

#include "apollo/bw/replication/composer.h"
#include "apollo/bw/replication/huge_pages.h"
#include "apollo/bw/replication/stage.h"
#include "apollo/bw/replication/witness.h"

namespace apollo::bw::replication {

/// Turns what happens on a server into records for each client: one message at the end of each tick.
class Replicator : public ServerObserver {
public:
    Replicator(Server& server, const SessionOptions& options);

    /// Before the client is given its first player. The link and the result last until remove().
    Witness& add(ClientId client, Link& link);
    /// Appends to `last` what was waiting to be told about its own player.
    void remove(Witness& witness, std::string& last);

    /// Null unless the entity is the client's player or in its view.
    [[nodiscard]] const EntityType* typeKnownTo(const Witness& witness, EntityId id) const;
    /// `placings` is the client's count of them.
    void move(Witness& witness, EntityId id, std::uint8_t placings, Vector3 position, Vector3 direction);
    void answer(ClientId client, std::uint64_t ticket, std::span<const Field> fields, const Answer& answer);

    void cellRemoved(CellEntity& cell) override;
    void placed(CellEntity& cell, bool teleported) override;
    void viewChanged(CellEntity& cell) override;
    void changed(ServerEntity& entity, const PropertyDef& property, const Edit& edit) override;
    void called(const Address& to, const MethodDef& method, std::string_view args) override;
    void clientGiven(ClientId client, Proxy& player) override;
    void tickEnded() override;

protected:
    [[nodiscard]] Server& server() const { return *server_; }
    [[nodiscard]] const SessionOptions& options() const { return options_; }
    [[nodiscard]] SessionCounts& counts() { return counts_; }
    /// The clients whose links held too much at the last tick's end.
    [[nodiscard]] std::span<const ClientId> overflowing() const { return overflowing_; }

private:
    struct Owner {
        Witness* witness = nullptr;
    };

    [[nodiscard]] Witness* ownerOf(EntityId player) const;
    [[nodiscard]] const Stage::Seat* watchedSeat(EntityId id) const;
    void disown(Witness& witness);
    void loseCell(Witness& witness);
    void writePlace(Witness& witness, ByteWriter& out) const;
    void attend(Witness& witness);
    void sortWitnesses();
    void send(Witness& witness);

    Server* server_;
    SessionOptions options_;
    SessionCounts counts_;
    Round round_ = 1;
    Journal journal_;
    Stage stage_;
    Composer composer_;
    HugePages pages_;
    std::pmr::unsynchronized_pool_resource memory_{&pages_};
    std::pmr::unordered_map<ClientId, Witness> witnesses_{&memory_};
    orrery::IdMap<Owner> owners_;       ///< By the player's id.
    Rota<&Witness::arrival> arrivals_;  ///< By player, which is roughly the order of their rows.
    Rota<&Witness::turn> turns_;        ///< Neighbours follow each other, as they read the same subjects.
    std::size_t unsorted_ = 0;          ///< Witnesses that have come or gone since those were sorted.
    std::string message_;
    std::vector<ClientId> overflowing_;
};

}  // namespace apollo::bw::replication
