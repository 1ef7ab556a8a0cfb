#pragma once

#include <memory>

#include <orrery/client/c_api.h>
#include <orrery/client/entity.h>

/// C's handles are the addresses of the C++ objects.
namespace orrery::client::c {

inline const orrery_value* lend(const Value* value) { return reinterpret_cast<const orrery_value*>(value); }
inline const orrery_entity* lend(const Entity* entity) { return reinterpret_cast<const orrery_entity*>(entity); }
inline const Value* behind(const orrery_value* value) { return reinterpret_cast<const Value*>(value); }
inline const Entity& behind(const orrery_entity* entity) { return *reinterpret_cast<const Entity*>(entity); }

inline orrery_value* give(Value value) { return reinterpret_cast<orrery_value*>(new Value(std::move(value))); }

/// None for null.
inline Value take(orrery_value* value) {
    const std::unique_ptr<Value> owned(reinterpret_cast<Value*>(value));
    return owned ? std::move(*owned) : Value();
}

}  // namespace orrery::client::c
