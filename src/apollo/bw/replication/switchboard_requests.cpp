// Reads what clients send, none of which is trusted.

#include <algorithm>
#include <optional>

#include "apollo/bw/replication/switchboard.h"
#include "engine/prefetch.h"

namespace apollo::bw::replication {
namespace {

using protocol::Request;

/// Ends the session whose message is being read.
class Expulsion : public std::runtime_error {
public:
    Expulsion(Farewell why, const std::string& text) : std::runtime_error(text), farewell(why) {}

    Farewell farewell;
};

Login readLogin(ByteReader& in) {
    if (in.read<Request>() != Request::Login) throw Expulsion(Farewell::Malformed, "the first request must be a login");
    if (in.read<std::uint8_t>() != protocol::kVersion) {
        throw Expulsion(Farewell::Version, "the server speaks version " + std::to_string(protocol::kVersion));
    }
    const std::string_view name = in.readString();
    const std::string_view password = in.readString();
    if (!in.atEnd()) throw Expulsion(Farewell::Malformed, "a login must be alone in its message");
    const auto isControl = [](unsigned char byte) { return byte < ' ' || byte == 0x7f; };
    if (name.empty() || name.size() > protocol::kMaxNameBytes || !isUtf8(name) ||
        std::ranges::any_of(name, isControl)) {
        throw Expulsion(Farewell::BadLogin, "a name is 1 to " + std::to_string(protocol::kMaxNameBytes) +
                                                " bytes of UTF-8, with no control character");
    }
    if (password.size() > protocol::kMaxPasswordBytes) {
        throw Expulsion(Farewell::BadLogin,
                        "a password is at most " + std::to_string(protocol::kMaxPasswordBytes) + " bytes");
    }
    return {.client = 0, .name = std::string(name), .password = std::string(password), .address = {}};
}

Answer refusalFor(Admission admission) {
    if (admission == Admission::Gone)
        return {.error = "BWNoSuchEntityError", .message = "the client has no such entity"};
    if (admission == Admission::Busy) return {.error = "BWBusyError", .message = "the server's queue is full"};
    return {.error = "BWPermissionError", .message = "the method is not exposed to this client"};
}

}  // namespace

void Switchboard::receive(ClientId client, std::string_view message) {
    Session* session = sessions_.find(client);
    if (session == nullptr) return;
    if (session->witness != nullptr) orrery::prefetch(session->witness, 1);
    counts().bytesReceived += message.size();
    std::optional<Login> login;
    try {
        if (message.size() > protocol::kMaxRequestBytes) throw Expulsion(Farewell::Malformed, "a message is too long");
        const Clock::time_point time = now();
        if (!session->bytes.take(static_cast<double>(message.size()), time)) {
            throw Expulsion(Farewell::TooFast, "too many bytes a second");
        }
        ByteReader in(message, Peer::Client);
        if (session->state == State::New) {
            login = readLogin(in);
        } else {
            readRequests(*session, in, time);
        }
    } catch (const Expulsion& expulsion) {
        close(client, expulsion.farewell, expulsion.what());
        return;
    } catch (const GameError& error) {
        close(client, Farewell::Malformed, error.what());
        return;
    }
    if (!login) return;
    session->state = State::Checking;
    login->client = client;
    login->address = session->origin.address;
    onLogin_(std::move(*login));
}

void Switchboard::readRequests(Session& session, ByteReader& in, Clock::time_point time) {
    if (session.state != State::Playing) throw Expulsion(Farewell::Malformed, "a request came before the welcome");
    do {
        if (!session.requests.take(1, time)) throw Expulsion(Farewell::TooFast, "too many requests a second");
        switch (in.read<Request>()) {
            case Request::Move: readMove(*session.witness, in); break;
            case Request::Call: readCall(*session.witness, in); break;
            default: throw Expulsion(Farewell::Malformed, "a request is neither a move nor a call");
        }
    } while (!in.atEnd());
}

void Switchboard::readMove(Witness& witness, ByteReader& in) {
    const EntityId id = in.readCount();
    const auto placings = in.read<std::uint8_t>();
    const auto position = in.read<Vector3>();
    const auto direction = in.read<Vector3>();
    if (!position.isFinite() || !direction.isFinite()) throw Expulsion(Farewell::Malformed, "a move is not finite");
    if (id != INVALID_ENTITY_ID) move(witness, id, placings, position, direction);
}

void Switchboard::readCall(const Witness& witness, ByteReader& in) {
    const ClientId client = witness.client;
    const EntityId id = in.readCount();
    const auto side = in.read<Side>();
    const std::uint64_t index = in.readCount();
    const std::uint64_t ticket = in.readCount();
    const std::string_view args = in.readString();
    if (side > Side::Cell) throw Expulsion(Farewell::Malformed, "a call is for neither a base nor a cell");

    // An honest client may name an entity that it has just lost, or the player that it had before.
    const EntityType* type = typeKnownTo(witness, id);
    Admission admission = Admission::Gone;
    if (type != nullptr) {
        const MethodDef* method = type->findClientsMethod(side, index);
        if (method == nullptr) throw Expulsion(Farewell::Malformed, "a call names no exposed method");
        if (ticket != 0 && !method->returnValues)
            throw Expulsion(Farewell::Malformed, method->name + " gives no answer");
        AnswerHandler onAnswer;
        if (ticket != 0) {
            onAnswer = [weak = weak_from_this(), client, ticket, method](const Answer& given) {
                if (const auto self = weak.lock()) self->answer(client, ticket, *method->returnValues, given);
            };
        }
        admission = server().clientCall(client, id, side, index, args, std::move(onAnswer));
        if (admission == Admission::Malformed) {
            throw Expulsion(Farewell::Malformed, "the arguments do not fit " + method->name);
        }
    }
    if (admission != Admission::Accepted && ticket != 0) answer(client, ticket, {}, refusalFor(admission));
}

}  // namespace apollo::bw::replication
