#include "script/entities.h"

#include <typeinfo>

// The server's entities whose logic is a script's. Most hooks go to the object's _bw_hear(), which knows each dialect's
// names and arguments.
namespace orrery::script {
namespace {

/// The userArg of a timer that the package has set for a component.
constexpr std::int32_t kComponentTimer = std::numeric_limits<std::int32_t>::min();

/// Most entities have few of the hooks, and asking here takes a tenth of the time that Python would.
bool mayHear(const bw::ServerEntity& entity, PyObject* object, const char* hook) {
    return !entity.type().components.empty() || PyObject_HasAttr(object, interned(hook)) != 0;
}

const Link* linkOf(const bw::ServerEntity& entity);

template <class Part>
class Scripted : public Part, public Link {
public:
    void onEnterWorld() override {
        game().run(this->side(), [&] {
            Game::Half& half = game().half(this->side());
            // As object() makes it, so that its attributes need no dict, and Python's quickest paths apply to them.
            PyTypeObject* itsClass = half.classes[this->type().id].asType();
            const Ref made = Ref::own(PyBaseObject_Type.tp_new(itsClass, makeTuple(), nullptr));
            new (&Box<Held>::of(made)) Held{this->shared_from_this(), this};
            object = made;
            // Python keeps the way to an object's attributes in the four words before it.
            this->setCompanion(reinterpret_cast<char*>(object) - (4 * sizeof(void*)));
            succeeded(PyDict_SetItem(half.entities, toPython(this->id()), made));
            callMethod(made, "_bw_enter");
        });
    }

    void onDestroy() override {
        withObject([&](PyObject* self) { callMethod(self, "_bw_leave"); });
    }

    void onTimer(bw::TimerId timer, std::int32_t userArg) override {
        withObject([&](PyObject* self) {
            if (userArg == kComponentTimer) {
                callMethod(self, "_bw_component_timer", timer);
            } else {
                const Ref id = toPython(timer);
                const Ref argument = toPython(userArg);
                PyObject* args[] = {self, id, argument};
                Ref::own(PyObject_VectorcallMethod(interned("onTimer"), args, std::size(args), nullptr));
            }
        });
    }

    void onCall(bw::Call& call) override {
        withObject([&](PyObject* self) { deliver(self, *this, call); });
    }

    void onRestore() override { hear("onRestore"); }

protected:
    template <class Work>
    void withObject(const Work& work) {
        if (object == nullptr || Game::current == nullptr) return;
        try {
            game().run(this->side(), [&] { work(Ref::share(object)); });
        } catch (const ScriptError& error) {
            // A call that fails before it begins has no line to show.
            if (std::string_view(error.what()).find("Traceback") != std::string_view::npos) throw;
            throw ScriptError(std::string(error.what()) + "\nin a call to " + this->typeName() + ' ' +
                              std::to_string(this->id()) +
                              (this->side() == bw::Side::Base ? " on the base" : " on the cell"));
        }
    }

    template <class... Args>
    void hear(const char* hook, const Args&... args) {
        withObject([&](PyObject* self) {
            if (mayHear(*this, self, hook)) callMethod(self, "_bw_hear", interned(hook), args...);
        });
    }
};

template <class Part>
class ScriptedBase : public Scripted<Part> {
public:
    void onGetCell() override { this->hear("onGetCell"); }
    void onLoseCell() override { this->hear("onLoseCell"); }
    void onCreateCellFailure() override { this->hear("onCreateCellFailure"); }

    void onWriteToDB(bw::Value& cellData) override {
        this->withObject([&](PyObject* self) {
            if (callMethod(self, "_bw_before_write").get() == Py_False) return;
            const Ref data = propertiesToPython(cellData, this->type());
            callMethod(self, "_bw_write", data);
            try {
                cellData = toProperties(data, this->type());
            } catch (const Raised&) {
                throw ScriptError(this->typeName() + ' ' + std::to_string(this->id()) +
                                  " is saved without the changes to its cellData:\n" + takeTraceback());
            }
            callMethod(self, "_bw_after_write");
        });
    }

    bool hearsWrites() override {
        const auto hears = [](const bw::ServerEntity& part) {
            const Link* link = linkOf(part);
            return link != nullptr && link->object != nullptr &&
                   (link->keepsObjects || mayHear(part, link->object, "onWriteToDB"));
        };
        bool result = false;
        this->withObject([&](PyObject*) {
            const bw::CellEntity* cell = this->server().findCell(this->id());
            result = cell == nullptr || hears(*cell) || hears(*this);
        });
        return result;
    }

    bool onPreArchive() override {
        bool wanted = true;
        this->withObject([&](PyObject* self) {
            wanted =
                !mayHear(*this, self, "onPreArchive") || callMethod(self, "_bw_hear", "onPreArchive").get() != Py_False;
        });
        return wanted;
    }
};

class ScriptedProxy final : public ScriptedBase<bw::Proxy> {
public:
    void onEntitiesEnabled() override {
        // KBEngine has a second name for it.
        withObject([](PyObject* self) { callMethod(self, "_bw_hear", "onEntitiesEnabled"); });
    }
    void onClientDeath() override { hear("onClientDeath"); }

    bw::LogOnVerdict onLogOnAttempt(const bw::LogOnAttempt& attempt) override {
        auto verdict = bw::LogOnVerdict::Reject;
        withObject([&](PyObject* self) {
            const Ref given = callMethod(self, "_bw_log_on_attempt", attempt.address, attempt.port, attempt.data);
            verdict = static_cast<bw::LogOnVerdict>(fromPython<std::uint8_t>(given));
        });
        return verdict;
    }
};

class ScriptedCell final : public Scripted<bw::CellEntity> {
public:
    void onEnterTrap(const bw::EntityView& other, const bw::Trap& trap) override { sprung("onEnterTrap", other, trap); }
    void onLeaveTrap(const bw::EntityView& other, const bw::Trap& trap) override { sprung("onLeaveTrap", other, trap); }
    void onMove(bw::ControllerId controller, std::int32_t userArg) override { moved("arrival", controller, userArg); }
    void onMoveFailure(bw::ControllerId controller, std::int32_t userArg) override {
        moved("failure", controller, userArg);
    }
    void onMoveStep(bw::ControllerId controller, std::int32_t userArg) override {
        if (hearsSteps) moved("step", controller, userArg);
    }
    void onGetWitness() override { hear("onGetWitness"); }
    void onLoseWitness() override { hear("onLoseWitness"); }
    void onWitnessed(bool isWitnessed) override { hear("onWitnessed", isWitnessed); }

private:
    void sprung(const char* hook, const bw::EntityView& other, const bw::Trap& trap) {
        withObject([&](PyObject* self) {
            callMethod(self, "_bw_sprung", hook, other, trap.range, trap.height, trap.id, trap.userArg);
        });
    }

    void moved(const char* event, bw::ControllerId controller, std::int32_t userArg) {
        withObject([&](PyObject* self) { callMethod(self, "_bw_moved", event, controller, userArg); });
    }
};

/// Null for a part that has no script.
const Link* linkOf(const bw::ServerEntity& entity) {
    // A search converts many, and a dynamic_cast would be most of its time.
    if (typeid(entity) == typeid(ScriptedCell)) return static_cast<const ScriptedCell*>(&entity);
    if (typeid(entity) == typeid(ScriptedProxy)) return static_cast<const ScriptedProxy*>(&entity);
    return typeid(entity) == typeid(ScriptedBase<bw::Base>) ? static_cast<const ScriptedBase<bw::Base>*>(&entity)
                                                            : nullptr;
}

const Held& heldBy(PyObject* object) {
    const Held* held = Box<Held>::find(object);
    if (held == nullptr) fail(PyExc_TypeError, std::string("expected an entity, not ") + Py_TYPE(object)->tp_name);
    return *held;
}

Ref refuseConstruction(PyTypeObject* /*type*/, PyObject* /*args*/, PyObject* /*keywords*/) {
    fail(PyExc_TypeError, "an entity is made by createBaseLocally() or createEntity(), not by calling its class");
}

template <class Class>
std::shared_ptr<bw::ServerEntity> makePart() {
    return std::make_shared<Class>();
}

}  // namespace

bw::ServerEntity& entityOf(PyObject* object) { return *heldBy(object).entity; }

Ref toPython(bw::ServerEntity* entity) {
    if (entity == nullptr) return Ref::none();
    const Link* link = linkOf(*entity);
    if (link != nullptr && link->object != nullptr) return Ref::share(link->object);
    if (entity->side() == bw::Side::Base) return toPython(entity->mailbox());
    return Box<bw::EntityView>::make(Box<bw::EntityView>::type, entity->server(), entity->type().id, entity->id());
}

Ref toPython(const bw::EntityView& view) {
    if (bw::CellEntity* cell = view.type().isActor ? nullptr : game().server.findCell(view.id())) return toPython(cell);
    return Box<bw::EntityView>::make(Box<bw::EntityView>::type, view);
}

void addEntities(PyObject* module) {
    Box<Held>::define(module, "BigWorld.Part", {slot<refuseConstruction>(Py_tp_new)}, Py_TPFLAGS_BASETYPE);
    succeeded(PyModule_AddIntConstant(module, "COMPONENT_TIMER", kComponentTimer));

    define(module, "parts", [](bw::Side side) { return game().half(side).entities.get(); });
    define(module, "hear_steps", [](PyObject* cell, bool wanted) { heldBy(cell).link->hearsSteps = wanted; });
    define(module, "set_class", [](std::string_view typeName, bw::Side side, PyObject* made, bool isProxy) {
        if (!PyType_Check(made) || PyType_IsSubtype(reinterpret_cast<PyTypeObject*>(made), Box<Held>::type) == 0) {
            fail(PyExc_TypeError, "expected a class of entities");
        }
        bw::Server& server = game().server;
        Ref& known = game().half(side).classes[server.definitions().type(typeName).id];
        // At a reload, the factory may since have been given to a C++ class.
        if (known.get() == nullptr) {
            const auto makeBase = isProxy ? makePart<ScriptedProxy> : makePart<ScriptedBase<bw::Base>>;
            server.setFactory(typeName, side, side == bw::Side::Cell ? makePart<ScriptedCell> : makeBase);
        }
        known = Ref::share(made);
    });
}

}  // namespace orrery::script
