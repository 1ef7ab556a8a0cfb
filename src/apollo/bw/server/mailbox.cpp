#include <apollo/bw/mailbox.h>

#include <fmt/core.h>

#include "apollo/bw/server/realm.h"
#include "apollo/bw/values/fit.h"

namespace apollo::bw {
namespace {

void checkReaches(const Mailbox& mailbox, const MethodDef& method) {
    const std::span<const MethodDef> own = mailbox.type().methods(mailbox.side());
    if (method.index >= own.size() || &own[method.index] != &method) {
        throw GameError(Fault::Name, fmt::format("'{}' is not a {} method of {}", method.name, nameOf(mailbox.side()),
                                                 mailbox.type().name));
    }
}

}  // namespace

const EntityType& Mailbox::type() const {
    if (!*this || address_.server == nullptr || address_.type >= address_.server->definitions().types().size()) {
        throw GameError(Fault::State, "the mailbox is null");
    }
    return address_.server->definitions().types()[address_.type];
}

void Mailbox::send(const MethodDef& method, std::span<const Value> args, AnswerHandler onAnswer) const {
    checkReaches(*this, method);
    PostOffice& mail = Realm::of(*address_.server).mail;
    std::string& bytes = mail.scratch();
    ByteWriter out(bytes, method.side == Side::Client ? Peer::Client : Peer::Server);
    within([&] { return type().name + "." + method.name; }, [&] { encodeAll(method.args, args, out); });
    mail.send(address_, method, bytes, std::move(onAnswer));
}

void Mailbox::sendEncoded(const MethodDef& method, std::string_view args, AnswerHandler onAnswer) const {
    checkReaches(*this, method);
    Realm::of(*address_.server).mail.send(address_, method, args, std::move(onAnswer));
}

[[gnu::flatten]] char* Mailbox::post(const MethodDef& method, std::size_t size) const {
    return Realm::of(*address_.server).mail.post(address_.id, method, size);
}

void Reply::send(std::span<const Value> values) const {
    if (*this) Realm::of(*server_).mail.answer(ticket_, values);
}

void Reply::fail(std::string error, std::string message) const {
    if (*this) Realm::of(*server_).mail.fail(ticket_, std::move(error), std::move(message));
}

}  // namespace apollo::bw
