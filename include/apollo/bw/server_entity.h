#pragma once

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include <apollo/bw/call.h>
#include <apollo/bw/edit.h>
#include <apollo/bw/entity.h>
#include <orrery/engine/types.h>

namespace apollo::bw {

class PartTable;
struct Realm;
struct Anchor;

/// What a base and a cell part share. Both parts of an entity have its id.
///
/// The server makes the object, fills its properties and then calls onEnterWorld(), so that is where to start work, not
/// in the constructor. A destroyed part can still be read, and its object lasts at least until the tick ends.
class ServerEntity : public Entity, public std::enable_shared_from_this<ServerEntity> {
public:
    /// Both throw GameError before the entity has entered a server, and server() also after that has ended.
    [[nodiscard]] Server& server() const;
    [[nodiscard]] const EntityType& type() const {
        if (type_ == nullptr) [[unlikely]]
            refuseOutside();
        return *type_;
    }
    [[nodiscard]] Side side() const { return side_; }
    /// True from the end of onDestroy().
    [[nodiscard]] bool isDestroyed() const { return table_ == nullptr; }
    /// Its row in its table, until the tick ends.
    [[nodiscard]] orrery::Row row() const { return row_; }

    /// This part's own.
    [[nodiscard]] Mailbox mailbox() const;
    /// Calls ClientMethods on the entity's own client. Without one, calls are dropped.
    [[nodiscard]] Mailbox client() const { return mailbox().client(); }

    /// Properties of this part. All these calls throw GameError for another's, or for a value that does not fit.
    [[nodiscard]] Value get(const PropertyDef& property) const;
    template <class T = Value>
    [[nodiscard]] T get(std::string_view name) const {
        return get(type().property(name)).as<T>();
    }
    /// Without the copy, for a property that is not a number or a vector. The reference lasts until the entity is
    /// destroyed, and one to a part of it until it next changes.
    [[nodiscard]] const Value& peek(const PropertyDef& property) const;

    /// The one setter: it checks the change, makes it, and tells clients unless it changed nothing.
    void edit(const PropertyDef& property, Edit change);
    void set(const PropertyDef& property, Value value) { edit(property, {.value = std::move(value)}); }
    void set(std::string_view name, Value value) { set(type().property(name), std::move(value)); }
    /// Inside arrays and dicts. A step is an index or a field's name: `setAt("bag", {2, "count"}, 5)`.
    void setAt(std::string_view name, const List& steps, Value value);
    void append(std::string_view name, Value item, const List& steps = {});
    void erase(std::string_view name, std::uint32_t index, const List& steps = {});

    /// Says that something to be saved has changed, which the setter does by itself: for what onWriteToDB() supplies.
    /// The entity then joins the database's next transaction.
    void markUnsaved();

    /// The energy in this entity's account, which both parts share. It is 0 in a game with no world.
    [[nodiscard]] orrery::Energy energy() const;
    /// Returns energy to the world's free pool, or gives it to another entity. False, with nothing moved, if this one
    /// has too little or the other has gone.
    bool spendEnergy(orrery::Energy amount);
    bool giveEnergy(EntityId receiver, orrery::Energy amount);

    /// While one of its methods runs: the player whose client called it, or 0.
    [[nodiscard]] EntityId caller() const;
    /// Likewise, for a two-way method that returns nothing, so as to answer later.
    [[nodiscard]] Reply reply() const;

    /// Every call arrives here. Unless overridden, it goes to what Binding::method() has named.
    virtual void onCall(Call& call);
    /// After onEnterWorld(), for a base that was auto-loaded at a restart, and for the first cell part that it creates.
    virtual void onRestore() {}

protected:
    explicit ServerEntity(Side side) : Entity({}), side_(side) {}

    /// Throws GameError if the entity is destroyed.
    [[nodiscard]] Realm& realm() const;
    /// For speed only: memory that onCall() will read, such as a script's object, to be fetched ahead of each letter.
    void setCompanion(const void* start);

private:
    friend class PartTable;
    friend class PostOffice;
    friend class Spaces;

    [[noreturn]] static void refuseOutside();

    void checkOwn(const PropertyDef& property) const;

    const EntityType* type_ = nullptr;
    const char* companion_ = nullptr;
    Realm* realm_ = nullptr;  ///< Both null once destroyed.
    PartTable* table_ = nullptr;
    orrery::Row row_ = orrery::kNoRow;
    Side side_;
    std::shared_ptr<const Anchor> anchor_;
    List last_;  ///< Once destroyed: its properties by index.
};

/// A property as a member of an entity's class: `Property<int> health{this, "health"};` and then `health -= 1;`.
template <class T>
class Property {
public:
    /// `name` must outlive it, as a literal does.
    Property(ServerEntity* owner, const char* name) : owner_(owner), name_(name) {}
    Property(const Property&) = delete;
    Property& operator=(const Property&) = delete;
    ~Property() = default;

    [[nodiscard]] T get() const { return owner_->get(definition()).template as<T>(); }
    operator T() const { return get(); }

    Property& operator=(const T& value) {
        owner_->set(definition(), value);
        return *this;
    }
    /// The sum is checked before it is narrowed, so that it cannot wrap around.
    Property& operator+=(const T& more) { return add(more, 1); }
    Property& operator-=(const T& less) { return add(less, -1); }

private:
    Property& add(const T& amount, int sign) {
        if constexpr (std::is_integral_v<T>) {
            T sum{};
            if (sign > 0 ? __builtin_add_overflow(get(), amount, &sum) : __builtin_sub_overflow(get(), amount, &sum)) {
                throw GameError(Fault::Value, owner_->typeName() + "." + name_ + " would go out of range");
            }
            return *this = sum;
        } else {
            return *this = sign > 0 ? get() + amount : get() - amount;
        }
    }

    const PropertyDef& definition() const {
        if (definition_ == nullptr) definition_ = &owner_->type().property(name_);
        return *definition_;
    }

    ServerEntity* owner_;
    const char* name_;
    mutable const PropertyDef* definition_ = nullptr;
};

}  // namespace apollo::bw
