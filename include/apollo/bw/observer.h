#pragma once

#include <string_view>

#include <apollo/bw/base.h>
#include <apollo/bw/cell.h>

namespace apollo::bw {

/// Hears of all that clients may have to be told, as it happens and in that order. It may read the server, but must
/// not change it. New cell parts, ordinary movement and the deaths of actors are not told: read Server::populations().
class ServerObserver {
public:
    virtual ~ServerObserver() = default;

    /// After its onDestroy(), while it still has its row.
    virtual void cellRemoved(CellEntity& /*cell*/) {}
    /// The server has put it somewhere: by teleport(), by setPosition() or setDirection(), or by refusing a client's
    /// move. A client that controls it has to be told.
    virtual void placed(CellEntity& /*cell*/, bool /*teleported*/) {}
    /// Its witness(), aoiRadius() or controlledBy() has changed.
    virtual void viewChanged(CellEntity& /*cell*/) {}

    /// A property that some client may see has changed; `edit` has been made.
    virtual void changed(ServerEntity& /*entity*/, const PropertyDef& /*property*/, const Edit& /*edit*/) {}
    /// A call to clients, with its arguments encoded for them.
    virtual void called(const Address& /*to*/, const MethodDef& /*method*/, std::string_view /*args*/) {}

    /// The client has a new player, before that hears of it. If it has a cell part, viewChanged() follows.
    virtual void clientGiven(ClientId /*client*/, Proxy& /*player*/) {}
    /// The client has no player any more, and should be disconnected.
    virtual void clientDropped(ClientId /*client*/, std::string_view /*reason*/) {}

    /// The last thing in a tick: the tables have no gaps, and rows stay put until the next.
    virtual void tickEnded() {}
};

}  // namespace apollo::bw
