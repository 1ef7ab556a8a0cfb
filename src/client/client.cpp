// What a client asks of the server. client_records.cpp reads what it is told.

#include <orrery/client/client.h>

#include <cmath>
#include <utility>

#include <orrery/space/bounds.h>

namespace orrery::client {

using apollo::bw::ByteWriter;
using apollo::bw::Fault;
using apollo::bw::GameError;
using apollo::bw::Peer;
using apollo::bw::Side;
namespace protocol = apollo::bw::protocol;

const Value* Entity::find(std::string_view property) const {
    const PropertyDef* found = type_->findProperty(property);
    return found != nullptr && values_[found->index] ? &*values_[found->index] : nullptr;
}

const Value& Entity::held(std::string_view property) const {
    const std::optional<Value>& value = values_[type_->property(property).index];
    if (!value) throw GameError(Fault::State, type_->name + "." + std::string(property) + " has not been sent");
    return *value;
}

Client::Client(std::string_view name, std::string_view password) {
    ByteWriter out(outbox_.emplace_back());
    out.write(protocol::Request::Login);
    out.write(protocol::kVersion);
    out.writeString(name);
    out.writeString(password);
}

const Entity* Client::find(EntityId id) const {
    if (player_ && player_->id() == id) return &*player_;
    const auto found = places_.find(id);
    return found != places_.end() ? &view_[found->second] : nullptr;
}

const Entity& Client::known(EntityId id) const {
    if (farewell_) throw GameError(Fault::State, "the session has ended");
    if (!player_) throw GameError(Fault::State, "the client has not logged in yet");
    const Entity* entity = id == apollo::bw::INVALID_ENTITY_ID ? player() : find(id);
    if (entity == nullptr) throw GameError(Fault::State, "entity " + std::to_string(id) + " is not in view");
    return *entity;
}

Vector3 Client::wayTo(Vector3 position) const {
    const Vector3 way = position - (player_ ? player_->position() : Vector3{});
    if (torus_.x == 0 || torus_.z == 0) return way;
    return {std::remainder(way.x, torus_.x), way.y, std::remainder(way.z, torus_.z)};
}

Vector3 Client::wrapped(Vector3 position) const {
    if (torus_.x == 0 || torus_.z == 0) return position;
    return {confine(position.x, torus_.x, Edges::Wrap), position.y, confine(position.z, torus_.z, Edges::Wrap)};
}

void Client::move(Vector3 position, Vector3 direction) { move(apollo::bw::INVALID_ENTITY_ID, position, direction); }

void Client::move(EntityId id, Vector3 position, Vector3 direction) {
    const Entity& entity = known(id);
    if (space_ == 0) throw GameError(Fault::State, "the player has no cell part to move");
    if (!position.isFinite() || !direction.isFinite()) throw GameError(Fault::Value, "a move must be finite");
    if (&entity == player()) player_->exact_ = {position, direction};
    std::string request;
    ByteWriter out(request);
    out.write(protocol::Request::Move);
    out.writeCount(entity.id());
    out.write(placings_);
    out.write(position);
    out.write(direction);
    queue(request);
}

void Client::callBase(std::string_view method, const List& args, AnswerHandler onAnswer) {
    call(known(apollo::bw::INVALID_ENTITY_ID), Side::Base, method, args, std::move(onAnswer));
}

void Client::callCell(std::string_view method, const List& args, AnswerHandler onAnswer) {
    callCell(apollo::bw::INVALID_ENTITY_ID, method, args, std::move(onAnswer));
}

void Client::callCell(EntityId id, std::string_view method, const List& args, AnswerHandler onAnswer) {
    call(known(id), Side::Cell, method, args, std::move(onAnswer));
}

void Client::call(const Entity& entity, Side side, std::string_view method, const List& args, AnswerHandler onAnswer) {
    const MethodDef& definition = entity.type().method(side, method);
    if (&entity != player() && definition.exposure != apollo::bw::Exposure::AllClients) {
        throw GameError(Fault::State, definition.name + " is only for the entity's own client");
    }
    if (onAnswer && !definition.returnValues) throw GameError(Fault::Type, definition.name + " has no ReturnValues");
    std::string encoded;
    ByteWriter argsOut(encoded, Peer::Client);
    encodeAll(definition.args, args, argsOut);
    // As the server will, which ends the session over such things as a NaN.
    ByteReader argsIn(encoded, Peer::Client);
    std::ignore = decodeAll(definition.args, argsIn);

    std::string request;
    ByteWriter out(request);
    out.write(protocol::Request::Call);
    out.writeCount(entity.id());
    out.write(side);
    out.writeCount(definition.index);
    out.writeCount(onAnswer ? ++lastTicket_ : 0);
    out.writeString(encoded);
    if (request.size() > protocol::kMaxRequestBytes) {
        throw GameError(Fault::Limit, "a call to " + definition.name + " is over " +
                                          std::to_string(protocol::kMaxRequestBytes) + " bytes");
    }
    if (onAnswer) questions_.emplace(lastTicket_, Question{&definition, std::move(onAnswer)});
    queue(request);
}

void Client::queue(std::string_view request) {
    const bool wasEmpty = outbox_.empty();
    if (wasEmpty || outbox_.back().size() + request.size() > protocol::kMaxRequestBytes) outbox_.emplace_back();
    outbox_.back() += request;
    if (wasEmpty && wake_) wake_();
}

std::string Client::takeMessage() {
    if (outbox_.empty()) return {};
    std::string message = std::move(outbox_.front());
    outbox_.pop_front();
    return message;
}

void Client::end(Farewell farewell, std::string_view text) {
    if (farewell_) return;
    farewell_ = farewell;
    farewellText_ = text;
    if (farewell != Farewell::Left) outbox_.clear();
    if (wake_) wake_();
    for (const auto& [ticket, question] : std::exchange(questions_, {})) {
        guard([&] { question.onAnswer({.error = "BWDisconnectedError", .message = "the session has ended"}); });
    }
    guard([&] { onEnd(farewell, farewellText_); });
    if (!isReading_) rethrow();
}

std::string Client::ending() const {
    if (!farewell_) return {};
    return std::string(nameOf(*farewell_)) + (farewellText_.empty() ? "" : ": " + farewellText_);
}

void Client::rethrow() {
    if (thrown_) std::rethrow_exception(std::exchange(thrown_, nullptr));
}

}  // namespace orrery::client
