#pragma once

#include <memory>
#include <vector>

#include <apollo/bw/server_entity.h>

// An array or a dict as a script holds it: a property and a path, so that a change inside one goes through the server's
// setter. Like Python's own, it follows its item when that moves, and keeps its contents when it is replaced or
// removed.
namespace orrery::script {

namespace bw = apollo::bw;

struct Place;

/// A property, or else a value that has been taken out of one.
struct Root {
    std::shared_ptr<bw::ServerEntity> entity = {};
    const bw::PropertyDef* property = nullptr;
    const bw::DataType* type = nullptr;
    bw::Value taken = {};
    std::vector<Place*> places = {};
    mutable const bw::Value* stored = nullptr;

    /// A living entity's value keeps its address, whatever is assigned to it.
    [[nodiscard]] const bw::Value& value() const {
        if (!entity) return taken;
        if (stored == nullptr || entity->isDestroyed()) stored = &entity->peek(*property);
        return *stored;
    }
};

/// What a container object holds.
struct Place {
    Place(std::shared_ptr<Root> itsRoot, bw::Path itsPath, const bw::DataType& itsType)
        : path(std::move(itsPath)), type(&itsType) {
        join(std::move(itsRoot));
    }
    Place(const Place&) = delete;
    Place& operator=(const Place&) = delete;
    ~Place() { leave(); }

    void join(std::shared_ptr<Root> other) {
        root = std::move(other);
        rank = root->places.size();
        root->places.push_back(this);
    }
    void leave() {
        root->places[rank] = root->places.back();
        root->places[rank]->rank = rank;
        root->places.pop_back();
    }
    [[nodiscard]] const bw::Value& value() const { return path.empty() ? root->value() : valueAt(root->value(), path); }
    [[nodiscard]] std::size_t size() const { return type->isSequence() ? value().items().size() : type->fields.size(); }
    [[nodiscard]] const bw::DataType& typeOf(std::uint32_t step) const {
        return type->isSequence() ? *type->element : *type->fields[step].type;
    }

    std::shared_ptr<Root> root;
    bw::Path path;
    const bw::DataType* type;
    std::size_t rank = 0;  ///< Among its root's places.
};

/// Makes an edit, and keeps the root's places true to it. It takes its own share of the root, which the places that
/// leave may have been the last to hold.
void change(std::shared_ptr<Root> root, bw::Edit edit);

}  // namespace orrery::script
