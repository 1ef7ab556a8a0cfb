#include "script/game.h"

#include "script/native.h"

namespace orrery::script {

Game::Game(bw::Server& itsServer, double scriptSeconds)
    : server(itsServer),
      bridge(Ref::own(PyImport_ImportModule("orrery_script.bridge"))),
      vectorClasses{attribute(bridge, "Vector2"), attribute(bridge, "Vector3"), attribute(bridge, "Vector4")},
      arrayClass(attribute(bridge, "Array")),
      fixedDictClass(attribute(bridge, "FixedDict")),
      recordClass(attribute(bridge, "Record")),
      methodNames(server.definitions().methodCount()),
      watchdog(scriptSeconds) {
    for (const bw::EntityType& type : server.definitions().types()) {
        for (const bw::Side own : {bw::Side::Base, bw::Side::Cell}) {
            half(own).classes.emplace_back();
            for (const bw::MethodDef& method : type.methods(own)) {
                methodNames[method.number] = Ref::own(PyUnicode_InternFromString(method.name.c_str()));
            }
        }
    }
    current = this;
}

PyObject* interned(const char* literal) {
    Ref& name = game().names[literal];
    if (name.get() == nullptr) name = Ref::own(PyUnicode_InternFromString(literal));
    return name;
}

Callback::Callback(PyObject* callable) {
    if (callable == Py_None) return;
    if (PyCallable_Check(callable) == 0) {
        fail(PyExc_TypeError, std::string("expected a function to call back, not ") + Py_TYPE(callable)->tp_name);
    }
    const auto& list = game().callbacks;
    kept_ = std::make_shared<Kept>();
    kept_->place = list->insert(list->end(), Ref::share(callable));
    kept_->list = list;
}

Callback::Kept::~Kept() {
    if (const auto callbacks = list.lock()) {
        // Letting go of it may run a script, so that comes last.
        const Ref callable = std::move(*place);
        callbacks->erase(place);
    }
}

}  // namespace orrery::script
