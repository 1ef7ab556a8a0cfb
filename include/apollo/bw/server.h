#pragma once

#include <array>
#include <concepts>
#include <functional>
#include <future>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <apollo/bw/base.h>
#include <apollo/bw/cell.h>
#include <apollo/bw/runtime.h>
#include <apollo/bw/server_options.h>
#include <apollo/bw/shared_data.h>

namespace orrery {
struct Bounds;
}

namespace apollo::bw {

class ServerObserver;
struct Population;
template <class Class>
class Binding;

/// `base` is null if there is no such entity, or it could not be loaded. `wasActive` if it was alive already.
using LoadHandler = std::function<void(Base* base, DatabaseId id, bool wasActive)>;

/// A client whose password has been checked.
struct LogOn {
    ClientId client = 0;
    std::string typeName = {};  ///< Of the account's entity, which is made at its first log-on.
    std::string account = {};   ///< A new entity's Identifier is set to it.
    LogOnAttempt attempt = {};
};
/// With the player, or else null and the reason. It comes before the observer and the player hear of the client.
using LogOnHandler = std::function<void(Proxy* player, std::string_view refusal)>;

/// A game: entities of defined types, their mail, spaces and database. Use it from one thread. Calls throw GameError
/// for what they refuse; what the game's own code throws is counted, shown to the exception handler, and goes no
/// further. Pointers and references to entities hold until the tick ends.
class Server {
public:
    using Factory = std::function<std::shared_ptr<ServerEntity>()>;

    /// Adds a type for each of the world's tables that has positions.
    explicit Server(Definitions definitions, ServerOptions options = {});
    Server(const Server&) = delete;
    Server& operator=(const Server&) = delete;
    /// Calls no hooks and saves nothing: see stop(). Not from within the server's own callbacks.
    ~Server();

    [[nodiscard]] const Definitions& definitions() const;
    [[nodiscard]] const ServerOptions& options() const;

    // Setting up.

    /// Makes Class the base or the cell part of a type. Without one, a part is a plain Proxy, Base or CellEntity.
    /// Throws GameError while there are such parts already.
    template <std::derived_from<ServerEntity> Class>
    Binding<Class> bind(std::string_view typeName) {
        const Side side = std::derived_from<Class, Base> ? Side::Base : Side::Cell;
        checkUnused(typeName, side);
        setFactory(typeName, side, [] { return std::make_shared<Class>(); });
        return {*this, definitions().type(typeName), side};
    }
    /// It drops the handlers of that part.
    void setFactory(std::string_view typeName, Side side, Factory factory);
    void setHandler(const MethodDef& method, MethodHandler handler);
    /// Has start() call it, once the auto-loaded entities are back.
    void onReady(std::function<void(bool didAutoLoad)> ready);
    void setExceptionHandler(const Runtime::ExceptionHandler& handler);
    /// One at a time; null for none.
    void setObserver(ServerObserver* observer);

    // Running. Inside the server's own callbacks, these do nothing.

    /// Auto-loads, and returns to the free pool the energy of accounts that have no owner.
    void start();
    /// Time, timers, mail, movement, traps, mail again, writes and, when one is due, a save.
    void tick();
    /// One pass: the mail that is queued now. Returns whether there is more.
    bool deliverMail();
    /// Writes every entity that is in the database, then the world. Throws what those throw. An entity whose changes
    /// cannot all be stored keeps no other from it: the result then says how many fell short, and why the first did.
    std::string save();
    /// The same, from the end of a later tick on. With `writesInBackground`, ticks go on meanwhile.
    [[nodiscard]] std::future<std::string> startSave();
    /// Drops the clients, lets their entities react, and saves, whatever onPreArchive() says.
    std::string stop();
    /// For a world that has been built again from its own state, as Timeline does. With the same one it costs nothing.
    void followWorld(const std::shared_ptr<orrery::Simulation>& world);

    /// Seconds of game time.
    [[nodiscard]] double time() const;
    [[nodiscard]] ServerCounts counts() const;
    /// The entities and timers of the bases, or of the cell parts: what `BigWorld::` means in their callbacks.
    [[nodiscard]] Runtime& runtime(Side side);

    // Entities.

    /// Cell properties, "position", "direction" and "spaceID" go to its cellData(). It may have destroyed itself.
    Base& createBase(std::string_view typeName, const Dict& properties = {});
    /// An entity with no base.
    CellEntity& createEntity(std::string_view typeName, SpaceId space, Vector3 position, Vector3 direction = {},
                             const Dict& properties = {});
    /// By its Identifier, or by its database id. `done` is called in a later pass.
    void createBaseFromDB(std::string_view typeName, const Value& name, LoadHandler done = {});
    void createBaseFromDBID(std::string_view typeName, DatabaseId id, LoadHandler done = {});
    /// The saved entities whose Indexed property has this value.
    [[nodiscard]] std::vector<DatabaseId> lookUpInDB(std::string_view typeName, std::string_view property,
                                                     const Value& value);

    [[nodiscard]] Base* findBase(EntityId id) const;
    [[nodiscard]] CellEntity* findCell(EntityId id) const;
    /// A cell part or an actor.
    [[nodiscard]] std::optional<EntityView> view(EntityId id);
    /// Those within a sphere, by id. An empty `typeName` means all types.
    [[nodiscard]] std::vector<EntityView> entitiesInRange(SpaceId space, Vector3 centre, float range,
                                                          std::string_view typeName = {});
    /// By TypeId. One whose `table` is null has no cell parts.
    [[nodiscard]] std::span<const Population> populations() const;

    /// It is always there, and the world lies in it: if that wraps, so do its positions and distances. Any other space
    /// ends with its last entity.
    [[nodiscard]] static constexpr SpaceId defaultSpace() { return 1; }
    [[nodiscard]] bool hasSpace(SpaceId space) const;
    /// The world's size, in the space in which positions wrap; null in any other.
    [[nodiscard]] const orrery::Bounds* torusOf(SpaceId space) const;

    [[nodiscard]] SharedData& globalData();
    /// The mailboxes of Base::registerGlobally().
    [[nodiscard]] const SharedData& globalBases() const;

    /// Runs `task` in a later pass, in order with the mail.
    void post(std::function<void()> task);

    /// Throws GameError unless some type has a method of that name with so many arguments.
    template <class... Args>
    [[nodiscard]] Method<Args...> method(std::string_view name) {
        Method<Args...> method;
        std::tie(method.name_, method.exact_) =
            lookUp(name, std::array<TypeKind, sizeof...(Args)>{kPlainKind<Args>...});
        method.server_ = this;
        return method;
    }

    // Clients. Nothing that they send makes these throw.

    /// `done` is called in a later pass, unless logOff() comes first.
    void logOn(LogOn request, LogOnHandler done);
    /// The client has gone, or is to be dropped.
    void logOff(ClientId client, std::string_view reason = "logged off");
    [[nodiscard]] Proxy* playerOf(ClientId client) const;
    /// Checks and queues a call to an exposed method, named by MethodDef::clientIndex. `target` 0 is the player.
    Admission clientCall(ClientId client, EntityId target, Side side, std::size_t clientIndex, std::string_view args,
                         AnswerHandler onAnswer = {});
    /// Checks and makes a move of an entity that the client controls. `target` 0 is the player.
    Admission clientMove(ClientId client, EntityId target, Vector3 position, Vector3 direction);
    /// For whatever keeps the areas of interest. A change calls onWitnessed(), in a later pass.
    void setWitnessed(EntityId cell, bool isWitnessed);

private:
    friend struct Realm;

    void checkUnused(std::string_view typeName, Side side) const;
    std::pair<std::string_view, const MethodDef* const*> lookUp(std::string_view name, std::span<const TypeKind> kinds);

    std::unique_ptr<Realm> realm_;
};

/// Names the member functions that carry out a type's methods.
template <class Class>
class Binding {
public:
    Binding(Server& server, const EntityType& type, Side side) : server_(&server), type_(&type), side_(side) {}

    /// Its parameters are any types that the arguments convert to. For a two-way method it returns the value, or a
    /// std::tuple of several, or else nothing and uses reply(). Throws GameError if the count of arguments differs.
    template <class Result, class Owner, class... Args>
    Binding& method(std::string_view name, Result (Owner::*member)(Args...)) {
        return add<Args...>(name, member);
    }
    template <class Result, class Owner, class... Args>
    Binding& method(std::string_view name, Result (Owner::*member)(Args...) const) {
        return add<Args...>(name, member);
    }

private:
    template <class... Args, class Member>
    Binding& add(std::string_view name, Member member) {
        const MethodDef& method = type_->method(side_, name);
        if (method.args.size() != sizeof...(Args)) {
            throw GameError(Fault::Type, type_->name + "." + method.name + " has " +
                                             std::to_string(method.args.size()) +
                                             " arguments, but its function takes " + std::to_string(sizeof...(Args)));
        }
        server_->setHandler(method, [member](ServerEntity& entity, Call& call) {
            detail::invoke<Args...>(call, std::index_sequence_for<Args...>(), [&](auto&&... args) {
                return (static_cast<Class&>(entity).*member)(std::forward<decltype(args)>(args)...);
            });
        });
        return *this;
    }

    Server* server_;
    const EntityType* type_;
    Side side_;
};

}  // namespace apollo::bw
