#include "script/entities.h"

// Mail on its way into a script's method.
namespace orrery::script {
namespace {

Ref readArgument(const bw::DataType& type, bw::ByteReader& in) {
    if (!type.isNumber()) return toPython(decode(type, in), type);
    return withNumberType(type.kind, [&]<class T>(T) { return toPython(in.read<T>()); });
}

bool isGivenCaller(const bw::MethodDef& method) {
    return method.side == bw::Side::Cell && method.exposure != bw::Exposure::None;
}

/// `room` has a place for the object, the caller and each argument.
Ref callWith(std::span<Ref> room, PyObject* object, const bw::ServerEntity& entity, bw::Call& call) {
    const bw::MethodDef& method = call.method;
    std::size_t count = 0;
    room[count++] = Ref::share(object);
    if (isGivenCaller(method)) {
        room[count++] = toPython(call.caller == bw::INVALID_ENTITY_ID ? entity.id() : call.caller);
    }
    for (const bw::Field& argument : method.args) room[count++] = readArgument(*argument.type, call.args);
    static_assert(sizeof(Ref) == sizeof(PyObject*));
    const auto* args = reinterpret_cast<PyObject* const*>(room.data());
    return Ref::own(PyObject_VectorcallMethod(game().methodNames[method.number], args, count, nullptr));
}

Ref callScript(PyObject* object, const bw::ServerEntity& entity, bw::Call& call) {
    const std::size_t most = call.method.args.size() + 2;
    if (std::array<Ref, 6> room; most <= room.size()) return callWith(room, object, entity, call);
    std::vector<Ref> room(most);
    return callWith(room, object, entity, call);
}

}  // namespace

Ref describeMethods(const bw::EntityType& type, bw::Side side) {
    const auto methods = type.methods(side);
    return makeList(methods.size(), [&](std::size_t each) {
        return makeTuple(methods[each].name, methods[each].args.size(), isGivenCaller(methods[each]));
    });
}

void deliver(PyObject* object, const bw::ServerEntity& entity, bw::Call& call) {
    if (!call.reply) [[likely]] {
        callScript(object, entity, call);
        return;
    }
    const Ref reply = Box<Question>::make(Box<Question>::type, call.reply, &call.method);
    try {
        callMethod(game().bridge, "answer", reply, callScript(object, entity, call));
    } catch (const Raised&) {
        const Ref error = takeError();
        if (callMethod(game().bridge, "answer_error", reply, error).get() == Py_True) return;
        PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(error.get())), error);
        throw;
    }
}

}  // namespace orrery::script
