#pragma once

#include <concepts>
#include <functional>
#include <typeinfo>

#include <april/logic/actorcomp.h>
#include <april/logic/eventline.h>

namespace april {

/// Where an object that is being loaded belongs.
struct Whose {
    World* world = nullptr;
    Actor* actor = nullptr;  ///< Of a part.
    ID id = InvalidId;       ///< What it was made for, if anything.
};

/// Returns `new YourClass(...)`, whose load() is called next.
using ClassMaker = std::function<Component*(const Whose&)>;

/// Says how to make an object of a saved class when no factory does: an event, a director, a source or a part that you
/// make with `new`. Saves know the class by its C++ name. It holds for the process; any thread may call it.
void registerClass(const std::type_info& type, ClassMaker maker);

/// The same with the usual constructor: `T(actor)` for a part, `T(world, id)` for a line, else `T(world)` or `T()`.
template <std::derived_from<Component> T>
void registerClass() {
    registerClass(typeid(T), []([[maybe_unused]] const Whose& whose) -> Component* {
        if constexpr (std::derived_from<T, ActorComp>) {
            return new T(whose.actor);
        } else if constexpr (std::derived_from<T, EventLine>) {
            return new T(whose.world, whose.id);
        } else if constexpr (requires { new T(whose.world); }) {
            return new T(whose.world);
        } else {
            return new T();
        }
    });
}

}  // namespace april
