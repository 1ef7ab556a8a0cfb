#pragma once

#include <memory>
#include <vector>

#include "script/native.h"

namespace orrery::script {

struct Root;

/// What a base or a cell part has when a script is its logic.
struct Link {
    PyObject* object = nullptr;  ///< Borrowed: null before the part enters the world, and after the object has ended.
    std::vector<std::weak_ptr<Root>> roots;  ///< By a property's index: what its arrays and dicts lead into.
    bool hearsSteps = false;
    bool keepsObjects = false;  ///< Its script has read a property as an object of its own.
};

/// What a script's entity object holds.
struct Held {
    std::shared_ptr<bw::ServerEntity> entity;
    Link* link;

    ~Held() {
        if (link != nullptr) link->object = nullptr;  // Null if making the object ran out of memory.
    }
};

/// A two-way call that awaits its answer.
struct Question {
    bw::Reply reply;
    const bw::MethodDef* method;
};

/// Calls the method, and sees to its answer.
void deliver(PyObject* object, const bw::ServerEntity& entity, bw::Call& call);

/// A property as a script reads it: its arrays and dicts stay joined to it.
[[nodiscard]] Ref readJoined(const Held& held, const bw::PropertyDef& property);
/// Assigns a property, whose earlier arrays and dicts then keep their old contents.
void assignJoined(const Held& held, const bw::PropertyDef& property, PyObject* object);

}  // namespace orrery::script
