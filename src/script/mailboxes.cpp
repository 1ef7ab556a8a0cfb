#include <algorithm>

#include <fmt/core.h>

#include "script/entities.h"

#include <structmember.h>

// Mail on its way out of a script: mailboxes, their methods, and the views of entities that have no script.
namespace orrery::script {
namespace {

using MailboxBox = Box<bw::Mailbox>;
using ViewBox = Box<bw::EntityView>;

struct RemoteMethod {
    vectorcallfunc call;
    bw::Mailbox mailbox;
    const bw::MethodDef* method;
};

std::string titleOf(const bw::MethodDef& method) {
    return game().server.definitions().types()[method.owner].name + "." + method.name;
}

/// The arguments in the order of the definition, of which those at the end may have been given by name.
std::vector<PyObject*> inOrder(const bw::MethodDef& method, std::span<PyObject* const> given, PyObject* names) {
    const std::size_t named = PyTuple_GET_SIZE(names);
    std::vector<PyObject*> args(given.begin(), given.end() - named);
    args.resize(given.size());
    for (std::size_t each = 0; each < named; ++each) {
        const std::string_view name = utf8(PyTuple_GET_ITEM(names, each));
        const std::size_t place = std::ranges::find(method.args, name, &bw::Field::name) - method.args.begin();
        if (place == args.size() || args[place] != nullptr) {
            fail(PyExc_TypeError, fmt::format("{} has no further argument '{}'", titleOf(method), name));
        }
        args[place] = given.last(named)[each];
    }
    return args;
}

bw::List toValues(std::span<const bw::Field> fields, std::span<PyObject* const> objects) {
    bw::List values;
    values.reserve(objects.size());
    for (PyObject* object : objects) values.push_back(toValue(object, *fields[values.size()].type));
    return values;
}

Ref ask(const RemoteMethod& remote, const bw::List& args) {
    Ref deferred = callMethod(game().bridge, "Deferred");
    const Callback answered(callMethod(game().bridge, "awaiting", deferred));
    remote.mailbox.send(*remote.method, args, [answered, method = remote.method](const bw::Answer& answer) {
        answered.with([&](PyObject* callable) {
            const Ref values = makeList(answer.values.size(), [&](std::size_t index) {
                return toPython(answer.values[index], *(*method->returnValues)[index].type);
            });
            callObject(callable, values, answer.error, answer.message);
        });
    });
    return deferred;
}

Ref sendMail(PyObject* self, PyObject* const* first, std::size_t countAndFlag, PyObject* names) {
    const RemoteMethod& remote = Box<RemoteMethod>::of(self);
    const bw::MethodDef& method = *remote.method;
    const std::span given(first, PyVectorcall_NARGS(countAndFlag) + (names == nullptr ? 0 : PyTuple_GET_SIZE(names)));
    if (given.size() != method.args.size()) {
        fail(PyExc_TypeError,
             fmt::format("{} takes {} arguments, not {}", titleOf(method), method.args.size(), given.size()));
    }
    const bw::List args = toValues(method.args, names == nullptr ? given : inOrder(method, given, names));
    if (method.returnValues) return ask(remote, args);
    remote.mailbox.send(method, args);
    return Ref::none();
}

/// A method, or a component that has methods. Null if there is neither.
Ref memberOf(const bw::Mailbox& mailbox, std::string_view name) {
    const bw::EntityType& type = mailbox.type();
    if (const bw::MethodDef* method = type.findMethod(mailbox.side(), name)) {
        return Box<RemoteMethod>::make(Box<RemoteMethod>::type, &Guarded<sendMail>::call, mailbox, method);
    }
    if (std::ranges::find(type.components, name, &bw::ComponentDef::name) == type.components.end()) return {};
    return callMethod(game().bridge, "ComponentMailbox", mailbox, name);
}

Ref mailboxAttribute(PyObject* self, PyObject* attributeName) {
    const bw::Mailbox& mailbox = MailboxBox::of(self);
    const std::string_view name = utf8(attributeName);
    if (name == "id") return toPython(mailbox.id());
    if (Ref member = memberOf(mailbox, name)) return member;
    if (name == "className") return toPython(mailbox.type().name);
    if (name == "base") return toPython(mailbox.base());
    if (name == "cell") return toPython(mailbox.cell());
    if (name == "client" || name == "ownClient") return toPython(mailbox.client());
    if (name.starts_with("__")) return Ref::own(PyObject_GenericGetAttr(self, attributeName));
    try {
        return toPython(mailbox.type().method(mailbox.side(), name).name);
    } catch (const bw::GameError& unknown) {
        fail(PyExc_AttributeError, unknown.what());
    }
}

Ref viewAttribute(PyObject* self, PyObject* attributeName) {
    const bw::EntityView& view = ViewBox::of(self);
    const std::string_view name = utf8(attributeName);
    if (name == "id") return toPython(view.id());
    if (name == "position") return toPython(view.position());
    if (name == "className") return toPython(view.type().name);
    if (name == "direction") return toPython(view.direction());
    if (name == "spaceID") return toPython(view.spaceId());
    if (name == "isDestroyed") return toPython(!view.exists());
    if (name == "isActor") return toPython(view.type().isActor);
    const bw::PropertyDef* property = view.type().findProperty(name);
    if (property != nullptr && property->side == bw::Side::Cell) return toPython(view.get(*property), *property->type);
    if (Ref member = memberOf(view.cell(), name)) return member;
    if (name.starts_with("__")) return Ref::own(PyObject_GenericGetAttr(self, attributeName));
    fail(PyExc_AttributeError, fmt::format("a {} has no attribute '{}'", view.type().name, name));
}

void refuseChange(PyObject* self, PyObject* /*name*/, PyObject* /*value*/) {
    fail(PyExc_AttributeError, fmt::format("{} is read-only", utf8(Ref::own(PyObject_Repr(self)))));
}

Ref showMailbox(PyObject* self) {
    const bw::Mailbox& mailbox = MailboxBox::of(self);
    return toPython(fmt::format("<{} mailbox of {} {}>", nameOf(mailbox.side()), mailbox.type().name, mailbox.id()));
}

Ref showView(PyObject* self) {
    return toPython(fmt::format("<{} {}>", ViewBox::of(self).type().name, ViewBox::of(self).id()));
}

template <class T>
Ref compare(PyObject* self, PyObject* other, int operation) {
    const T* right = Box<T>::find(other);
    if (right == nullptr || (operation != Py_EQ && operation != Py_NE)) return Ref::share(Py_NotImplemented);
    return toPython((Box<T>::of(self) == *right) == (operation == Py_EQ));
}

template <class T>
Py_hash_t hashOf(PyObject* self) {
    return static_cast<Py_hash_t>(Box<T>::of(self).id() & PY_SSIZE_T_MAX);
}

void addAnswers(PyObject* module) {
    Box<Question>::define(module, "BigWorld.Question", {});
    static constexpr auto kQuestion = [](PyObject* object) -> const Question& {
        if (Box<Question>::find(object) == nullptr) fail(PyExc_TypeError, "expected a call that awaits its answer");
        return Box<Question>::of(object);
    };
    define(module, "reply", [](PyObject* question, PyObject* results) {
        const auto& [reply, method] = kQuestion(question);
        const Ref tuple = Ref::own(PySequence_Tuple(results));
        const std::span<PyObject* const> given(PySequence_Fast_ITEMS(tuple.get()), PyTuple_GET_SIZE(tuple.get()));
        if (given.size() != method->returnValues->size()) {
            fail(PyExc_TypeError, fmt::format("{} must return {} values, not {}", titleOf(*method),
                                              method->returnValues->size(), given.size()));
        }
        reply.send(toValues(*method->returnValues, given));
    });
    define(module, "refuse", [](PyObject* question, std::string_view error, std::string_view message) {
        kQuestion(question).reply.fail(std::string(error), std::string(message));
    });
}

}  // namespace

Ref toPython(const bw::Mailbox& mailbox) { return mailbox ? MailboxBox::make(MailboxBox::type, mailbox) : Ref::none(); }

std::optional<bw::Mailbox> mailboxOf(PyObject* object) {
    if (const bw::Mailbox* mailbox = MailboxBox::find(object)) return *mailbox;
    if (const Held* held = Box<Held>::find(object)) return held->entity->mailbox();
    if (const bw::EntityView* view = ViewBox::find(object)) return view->cell();
    return std::nullopt;
}

void addMailboxes(PyObject* module) {
    MailboxBox::define(
        module, "BigWorld.Mailbox",
        {slot<mailboxAttribute>(Py_tp_getattro), slot<refuseChange>(Py_tp_setattro), slot<showMailbox>(Py_tp_repr),
         slot<compare<bw::Mailbox>>(Py_tp_richcompare), slot<hashOf<bw::Mailbox>>(Py_tp_hash)});
    ViewBox::define(
        module, "BigWorld.View",
        {slot<viewAttribute>(Py_tp_getattro), slot<refuseChange>(Py_tp_setattro), slot<showView>(Py_tp_repr),
         slot<compare<bw::EntityView>>(Py_tp_richcompare), slot<hashOf<bw::EntityView>>(Py_tp_hash)});
    static PyMemberDef members[] = {
        {"__vectorcalloffset__", T_PYSSIZET, offsetof(Box<RemoteMethod>, value), READONLY, nullptr}, {}};
    Box<RemoteMethod>::define(module, "BigWorld.RemoteMethod",
                              {{Py_tp_call, reinterpret_cast<void*>(&PyVectorcall_Call)}, {Py_tp_members, members}},
                              Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_HAVE_VECTORCALL);
    addAnswers(module);

    define(module, "mailbox", [](const bw::Mailbox& mailbox) { return mailbox; });
    define(module, "address", [](const bw::Mailbox& mailbox) {
        const bw::Address& to = mailbox.address();
        return makeTuple(to.id, mailbox.type().name, static_cast<int>(to.route), to.viewer);
    });
    define(module, "mailbox_at",
           [](bw::EntityId id, std::string_view typeName, std::uint8_t route, bw::EntityId viewer) {
               bw::Server& server = game().server;
               const auto known = std::min(static_cast<bw::Route>(route), bw::Route::OtherClients);
               return bw::Mailbox({id, server.definitions().type(typeName).id, known, viewer, &server});
           });
}

}  // namespace orrery::script
