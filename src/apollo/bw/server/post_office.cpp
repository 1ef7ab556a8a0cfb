#include "apollo/bw/server/post_office.h"

#include <fmt/core.h>

#include <algorithm>

#include "apollo/bw/server/realm.h"
#include "apollo/bw/values/fit.h"

namespace apollo::bw {
namespace {

template <class T>
T loadFrom(const char* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

}  // namespace

PostOffice::PostOffice(Realm& realm)
    : realm_(realm),
      limit_(std::min<std::size_t>(realm.options.maxMailBytes, 1U << 30)),
      methods_(realm.definitions.methodCount()) {
    for (const EntityType& type : realm.definitions.types()) {
        for (const Side side : kSides) {
            for (const MethodDef& method : type.methods(side)) {
                methods_[method.number] = {&method, realm.lives.findTable(type, side), side};
            }
        }
    }
}

ServerEntity* PostOffice::find(Side side, EntityId id) const {
    const LivePart* found = realm_.lives.all(side).find(id);
    return found == nullptr ? nullptr : found->entity;
}

void PostOffice::refuseFull() {
    ++realm_.counts.mailRefused;
    throw GameError(
        Fault::Limit,
        fmt::format("the mail queue is full: it holds {} bytes, and {} calls may await answers", limit_, kMaxWaiting));
}

void PostOffice::refuseUnbound(const ServerEntity& entity, const MethodDef& method) {
    throw GameError(Fault::Name, fmt::format("{} has no function for its {} method '{}'", entity.typeName(),
                                             nameOf(method.side), method.name));
}

void PostOffice::send(const Address& to, const MethodDef& method, std::string_view args, AnswerHandler onAnswer,
                      EntityId caller) {
    if (onAnswer && !method.returnValues) {
        throw GameError(Fault::Type, fmt::format("'{}' has no ReturnValues, so it gives no answer", method.name));
    }
    if (method.side == Side::Client) {
        sendToClients(to, method, args);
        return;
    }
    if (!onAnswer && caller == INVALID_ENTITY_ID) {
        std::ranges::copy(args, post(to.id, method, args.size()));
        return;
    }
    checkRoom(sizeof(Envelope) + sizeof(Sender) + args.size());
    Sender sender{.caller = caller};
    if (onAnswer) {
        if (waiting_.size() >= kMaxWaiting) refuseFull();
        sender.ticket = ++lastTicket_;
        const double deadline = realm_.time() + realm_.options.answerSeconds;
        waiting_.emplace(sender.ticket, Waiting{&method, std::move(onAnswer), realm_.callingSide(), deadline});
    }
    char* room = queued_.add({to.id, method.number + kSigned, static_cast<std::uint32_t>(sizeof sender + args.size())});
    std::memcpy(room, &sender, sizeof sender);
    std::ranges::copy(args, room + sizeof sender);
}

void PostOffice::sendToClients(const Address& to, const MethodDef& method, std::string_view args) {
    const auto hasClient = [&](EntityId id) {
        const auto* player = dynamic_cast<const Proxy*>(realm_.lives.base(id));
        return player != nullptr && player->hasClient();
    };
    const bool isHeard = to.route == Route::Client ? hasClient(to.viewer == INVALID_ENTITY_ID ? to.id : to.viewer)
                                                   : realm_.lives.cell(to.id) != nullptr;
    if (isHeard && method.clientIndex != kHidden) {
        realm_.observer->called(to, method, args);
    } else {
        ++realm_.counts.mailDropped;
    }
}

void PostOffice::postTask(Side side, std::function<void()> task) {
    tasks_.emplace_back(side, std::move(task));
    queued_.add({INVALID_ENTITY_ID, kTask, 0});
}

void PostOffice::postGameTask(std::function<void()> task) {
    checkRoom(sizeof(Envelope));
    postTask(realm_.callingSide(), std::move(task));
}

/// Of the entity of a few letters before this one, which has arrived by now, and lasts until the tick ends.
void PostOffice::fetchCompanion(const ServerEntity* latest) {
    const ServerEntity* earlier = std::exchange(fetched_[fetchedCount_++ % fetched_.size()], latest);
    if (earlier == nullptr || earlier->companion_ == nullptr) return;
    __builtin_prefetch(earlier->companion_);
    __builtin_prefetch(earlier->companion_ + 48);
}

/// Both return the next letter. GCC drops the prefetches unless they are inlined first.
[[gnu::always_inline]] inline const char* PostOffice::fetchPlace(const char* letter) const {
    const auto envelope = loadFrom<Envelope>(letter);
    if (envelope.method != kTask) realm_.lives.all(methods_[envelope.method % kSigned].side).prefetch(envelope.to);
    return letter + sizeof envelope + envelope.size;
}

[[gnu::always_inline]] inline const char* PostOffice::fetchEntity(const char* letter) {
    const auto envelope = loadFrom<Envelope>(letter);
    if (envelope.method != kTask) {
        const Side side = methods_[envelope.method % kSigned].side;
        if (const ServerEntity* entity = find(side, envelope.to)) {
            // What delivery reads, and where the members of the game's own class begin.
            const std::size_t own = side == Side::Cell ? sizeof(CellEntity) : sizeof(Proxy);
            __builtin_prefetch(entity);
            __builtin_prefetch(static_cast<const void*>(&entity->table_));
            __builtin_prefetch(reinterpret_cast<const char*>(entity) + own);
            if (fetchesCompanions_) [[unlikely]]
                fetchCompanion(entity);
        }
    }
    return letter + sizeof envelope + envelope.size;
}

inline void PostOffice::deliverOne(const Envelope& envelope, const char* bytes) {
    if (envelope.method == kTask) {
        runNextTask();
        return;
    }
    std::string_view args(bytes, envelope.size);
    Sender sender;
    if (envelope.method >= kSigned) {
        sender = loadFrom<Sender>(bytes);
        args.remove_prefix(sizeof sender);
    }
    const Entry& entry = methods_[envelope.method % kSigned];
    const MethodDef& method = *entry.method;
    ServerEntity* const entity = find(entry.side, envelope.to);
    if (entity == nullptr || entity->table_ != entry.table) {
        drop(envelope.to, method, sender.ticket);
        return;
    }

    Call call{method, ByteReader(args, Peer::Server, &realm_.server), sender.caller,
              Reply(realm_.server, sender.ticket)};
    receiver_ = entity;
    call_ = &call;
    const bool finished = realm_.run(entry.side, [&] { entity->onCall(call); });
    receiver_ = nullptr;
    ++realm_.counts.mailDelivered;
    if (!finished) [[unlikely]]
        failThrown(entry, sender.ticket);
}

void PostOffice::failThrown(const Entry& entry, std::uint64_t ticket) {
    const EntityType& type = realm_.definitions.types()[entry.method->owner];
    fail(ticket, "BWInternalError", fmt::format("{}.{} failed", type.name, entry.method->name));
}

[[gnu::flatten]] void PostOffice::deliver() {
    constexpr int kLettersAhead = 12;
    std::swap(queued_, delivering_);
    const char* letter = delivering_.bytes.data();
    const char* const end = letter + std::exchange(delivering_.size, 0);
    // One scout starts to load where entities are, and a second, behind it, the entities themselves.
    const char* farAhead = letter;
    const char* ahead = letter;
    fetched_ = {};
    for (int count = 0; count < 2 * kLettersAhead && farAhead != end; ++count) farAhead = fetchPlace(farAhead);
    for (int count = 0; count < kLettersAhead && ahead != end; ++count) ahead = fetchEntity(ahead);
    while (letter != end) {
        if (farAhead != end) farAhead = fetchPlace(farAhead);
        if (ahead != end) ahead = fetchEntity(ahead);
        const auto envelope = loadFrom<Envelope>(letter);
        deliverOne(envelope, letter + sizeof envelope);
        letter += sizeof envelope + envelope.size;
    }
    if (isEmpty()) std::swap(queued_, delivering_);  // This bag is the one that is in the cache.
}

void PostOffice::runNextTask() {
    const auto task = std::move(tasks_.front());
    tasks_.pop_front();
    realm_.run(task.first, task.second);
}

void PostOffice::drop(EntityId to, const MethodDef& method, std::uint64_t ticket) {
    ++realm_.counts.mailDropped;
    if (ticket == 0) return;
    const bool lacksCell = method.side == Side::Cell && realm_.lives.base(to) != nullptr;
    fail(ticket, lacksCell ? "BWNoSuchCellEntityError" : "BWNoSuchEntityError",
         fmt::format("entity {} has no {} part", to, nameOf(method.side)));
}

void PostOffice::conclude(std::uint64_t ticket, Answer answer) {
    auto waiting = waiting_.extract(ticket);
    if (!waiting) return;
    postTask(waiting.mapped().side,
             [onAnswer = std::move(waiting.mapped().onAnswer), answer = std::move(answer)] { onAnswer(answer); });
}

void PostOffice::answer(std::uint64_t ticket, std::span<const Value> values) {
    const auto waiting = waiting_.find(ticket);
    if (waiting == waiting_.end()) return;
    const MethodDef& method = *waiting->second.method;
    std::string bytes;
    ByteWriter out(bytes);
    within([&] { return fmt::format("the answer of {}", method.name); },
           [&] { encodeAll(*method.returnValues, values, out); });
    ByteReader in(bytes, Peer::Server, &realm_.server);
    conclude(ticket, {.values = decodeAll(*method.returnValues, in)});
}

void PostOffice::fail(std::uint64_t ticket, std::string error, std::string message) {
    conclude(ticket, {.error = error.empty() ? "BWInternalError" : std::move(error), .message = std::move(message)});
}

void PostOffice::endTick() {
    while (!waiting_.empty() && waiting_.begin()->second.deadline <= realm_.time()) {
        const auto& [ticket, oldest] = *waiting_.begin();
        fail(ticket, "BWTimeoutError", fmt::format("{} gave no answer in time", oldest.method->name));
    }
    std::exchange(replaced_, {}).clear();
}

void PostOffice::setHandler(const MethodDef& method, MethodHandler handler) {
    if (method.number >= methods_.size() || methods_[method.number].method != &method || method.side == Side::Client) {
        throw GameError(Fault::Name, fmt::format("'{}' is not a base or cell method of this server", method.name));
    }
    replaced_.push_back(std::exchange(methods_[method.number].handler,
                                      handler ? std::make_unique<MethodHandler>(std::move(handler)) : nullptr));
}

std::pair<std::string_view, const MethodDef* const*> PostOffice::lookUp(std::string_view name,
                                                                        std::span<const TypeKind> kinds) {
    std::vector<const MethodDef*> exact(2 * realm_.definitions.types().size());
    bool exists = false;
    for (const EntityType& type : realm_.definitions.types()) {
        for (const Side side : kSides) {
            const MethodDef* method = type.findMethod(side, name);
            if (method == nullptr || method->args.size() != kinds.size()) continue;
            exists = true;
            const auto kindOf = [](const Field& arg) { return arg.type->kind; };
            if (side != Side::Client && std::ranges::equal(method->args, kinds, {}, kindOf)) {
                exact[(2 * type.id) + static_cast<std::size_t>(side)] = method;
            }
        }
    }
    if (!exists) {
        throw GameError(Fault::Name, fmt::format("no type has a method '{}' of {} arguments", name, kinds.size()));
    }
    const auto kept = lookedUp_.try_emplace({std::string(name), {kinds.begin(), kinds.end()}}, std::move(exact)).first;
    return {kept->first.first, kept->second.data()};
}

}  // namespace apollo::bw
