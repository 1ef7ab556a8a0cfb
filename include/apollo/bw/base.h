#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include <apollo/bw/server_entity.h>

namespace apollo::bw {

class Base;

/// `base` is null if it has been destroyed meanwhile.
using WriteHandler = std::function<void(bool written, Base* base)>;

struct DestroyOptions {
    bool deleteFromDB = false;
    bool writeToDB = true;  ///< Only if it is in the database already.
};

/// The part of an entity that has no place: it owns the cell part, and is what the database holds.
class Base : public ServerEntity {
public:
    Base() : ServerEntity(Side::Base) {}

    /// Null unless there is a cell part, or one has been asked for.
    [[nodiscard]] Mailbox cell() const;
    /// From onGetCell() until onLoseCell().
    [[nodiscard]] bool hasCell() const { return cellState_ >= CellState::Present; }
    /// A Dict of the cell properties and "position", "direction" and "spaceID": what the next cell part starts with,
    /// and what the last one left. Throws GameError while there is one.
    [[nodiscard]] Value& cellData();

    /// These three take effect in a later pass, in order with the mail, and end in onGetCell(), onCreateCellFailure()
    /// or onLoseCell(). They throw GameError if there is a cell part, or none, or cellData() does not fit.
    ///
    /// The space is that of `nearby`, or else cellData()'s, where 0 means Server::defaultSpace().
    void createCellEntity(const Mailbox& nearby = {});
    void createInNewSpace();
    void destroyCellEntity();

    /// Throws GameError while there is a cell part. Entity::destroy() destroys that too, and writes.
    using Entity::destroy;
    void destroy(DestroyOptions options);

    /// 0 until it is first written.
    [[nodiscard]] DatabaseId databaseId() const { return databaseId_; }
    /// Takes the persistent properties of both parts now, and begins to store them before this tick ends; `done` is
    /// called once they are stored. It fails if another entity has its identifier. An auto-loaded entity comes back at
    /// Server::start(). The same transaction takes every other entity of the database that has changed.
    void writeToDB(WriteHandler done = {}, std::optional<bool> autoLoad = {});

    /// Lists it in Server::globalBases() until it is destroyed. False if the key is taken.
    bool registerGlobally(const Value& key);
    bool deregisterGlobally(const Value& key);

    virtual void onGetCell() {}
    virtual void onLoseCell() {}
    virtual void onCreateCellFailure() {}
    /// Before each write. It may change the base's properties, and the copy of the cell's data that is about to go.
    virtual void onWriteToDB(Value& /*cellData*/) {}
    /// False leaves the entity out of this periodic save, or out of the transaction of another's write.
    virtual bool onPreArchive() { return true; }
    /// For speed only: false promises that onWriteToDB() would do nothing now, and so spares the copy for it.
    [[nodiscard]] virtual bool hearsWrites() { return true; }

private:
    friend class Lives;
    friend class Persistence;

    enum class CellState : std::uint8_t { Absent, Coming, Present, Going };

    CellState cellState_ = CellState::Absent;
    bool restored_ = false;
    bool writing_ = false;
    bool isAsWritten_ = false;  ///< Nothing persistent has changed since it was loaded or last written.
    DestroyOptions ending_;
    DatabaseId databaseId_ = 0;
    Value cellData_;
    Dict retired_;  ///< Saved properties that the definition no longer has. They are written back as they came.
};

/// A second log-on to an entity that is alive.
struct LogOnAttempt {
    std::string address = {};
    std::uint16_t port = 0;
    std::string data = {};
};

enum class LogOnVerdict : std::uint8_t {
    Reject,
    Accept,          ///< The new client takes the place of any other.
    WaitForDestroy,  ///< The entity is about to go: load it afresh, if it does within five seconds.
};

/// A base that can own a client.
class Proxy : public Base {
public:
    /// 0 for none.
    [[nodiscard]] ClientId clientId() const { return client_; }
    [[nodiscard]] bool hasClient() const { return client_ != 0; }
    /// Of the account that its client logged on to; empty if it has never had one.
    [[nodiscard]] const std::string& accountName() const { return account_; }

    /// Null drops the client. Throws GameError if this has no client, or the other has one.
    void giveClientTo(Proxy* other);

    /// It has been given a client, by a log-on or by giveClientTo().
    virtual void onEntitiesEnabled() {}
    /// Its client has gone. Not called for one that it gave to another.
    virtual void onClientDeath() {}
    virtual LogOnVerdict onLogOnAttempt(const LogOnAttempt& /*attempt*/) { return LogOnVerdict::Accept; }

private:
    friend class Players;

    ClientId client_ = 0;
    std::string account_;
};

}  // namespace apollo::bw
