#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include <apollo/bw/base.h>
#include <apollo/bw/cell.h>
#include <orrery/engine/buffer.h>

namespace apollo::bw {

/// One queue of bytes for all of a server's mail, so that everything arrives in the order in which it was sent.
class PostOffice {
public:
    explicit PostOffice(Realm& realm);

    [[nodiscard]] bool isEmpty() const { return queued_.size == 0; }
    /// Whether a client's call of this size may be queued.
    [[nodiscard]] bool hasRoomForClient(std::size_t size) const {
        return queued_.size + sizeof(Envelope) + sizeof(Sender) + size <= limit_ / 2 &&
               waiting_.size() < kMaxWaiting / 2;
    }

    /// Queues a one-way call, and returns the room for its arguments.
    char* post(EntityId to, const MethodDef& method, std::size_t size) {
        checkRoom(sizeof(Envelope) + size);
        return queued_.add({to, method.number, static_cast<std::uint32_t>(size)});
    }
    /// Any call. Throws GameError.
    void send(const Address& to, const MethodDef& method, std::string_view args, AnswerHandler onAnswer,
              EntityId caller = INVALID_ENTITY_ID);
    /// Working space for encoding, empty.
    [[nodiscard]] std::string& scratch() {
        scratch_.clear();
        return scratch_;
    }

    /// The server's own tasks are never refused. A game's are, when the queue is full.
    void postTask(Side side, std::function<void()> task);
    void postGameTask(std::function<void()> task);
    /// A task for a Base or a CellEntity, which is dropped if that has gone by then.
    template <class Part, class Task>
    void postFor(EntityId id, Task task) {
        constexpr Side kSide = std::derived_from<Part, Base> ? Side::Base : Side::Cell;
        postTask(kSide, [this, id, task = std::move(task)]() mutable {
            if (ServerEntity* part = find(kSide, id)) task(static_cast<Part&>(*part));
        });
    }

    /// One pass.
    void deliver();
    /// Fails the two-way calls that have waited too long, and frees what was replaced.
    void endTick();

    void setHandler(const MethodDef& method, MethodHandler handler);
    void handle(ServerEntity& entity, Call& call) const {
        const MethodHandler* handler = methods_[call.method.number].handler.get();
        if (handler == nullptr) [[unlikely]]
            refuseUnbound(entity, call.method);
        (*handler)(entity, call);
    }
    /// The call that is being delivered to it, if any.
    [[nodiscard]] Call* callTo(const ServerEntity& entity) const { return receiver_ == &entity ? call_ : nullptr; }

    void answer(std::uint64_t ticket, std::span<const Value> values);
    void fail(std::uint64_t ticket, std::string error, std::string message);

    /// What a Method holds.
    std::pair<std::string_view, const MethodDef* const*> lookUp(std::string_view name, std::span<const TypeKind> kinds);
    /// See ServerEntity::setCompanion(). A game that has none does not pay for them.
    void fetchCompanions() { fetchesCompanions_ = true; }

private:
    static constexpr std::size_t kMaxWaiting = 1U << 20;
    /// In place of a method's number: the next of the tasks.
    static constexpr std::uint32_t kTask = (1U << 31) - 1;
    /// Added to a method's number: the bytes start with a Sender.
    static constexpr std::uint32_t kSigned = 1U << 31;

    struct Envelope {
        EntityId to;
        std::uint32_t method;
        std::uint32_t size;  ///< Of the bytes that follow.
    };

    struct Sender {
        EntityId caller = INVALID_ENTITY_ID;
        std::uint64_t ticket = 0;
    };

    struct Bag {
        orrery::Buffer<char> bytes;
        std::size_t size = 0;
        std::size_t capacity = 0;

        char* add(const Envelope& envelope) {
            const std::size_t end = size + sizeof envelope + envelope.size;
            if (end > capacity) [[unlikely]]
                bytes.reserve(capacity = 2 * end);
            char* room = bytes.data() + std::exchange(size, end);
            std::memcpy(room, &envelope, sizeof envelope);
            return room + sizeof envelope;
        }
    };

    struct Entry {
        const MethodDef* method = nullptr;
        const PartTable* table = nullptr;  ///< Of the parts that have the method.
        Side side = Side::Base;
        std::unique_ptr<MethodHandler> handler = {};
    };

    /// A two-way call that has no answer yet.
    struct Waiting {
        const MethodDef* method;
        AnswerHandler onAnswer;
        Side side;
        double deadline;
    };

    void checkRoom(std::size_t size) {
        if (queued_.size + size > limit_) [[unlikely]]
            refuseFull();
    }
    [[noreturn, gnu::cold, gnu::noinline]] void refuseFull();
    [[noreturn, gnu::cold]] static void refuseUnbound(const ServerEntity& entity, const MethodDef& method);
    [[nodiscard]] ServerEntity* find(Side side, EntityId id) const;
    void sendToClients(const Address& to, const MethodDef& method, std::string_view args);
    const char* fetchPlace(const char* letter) const;
    const char* fetchEntity(const char* letter);
    [[gnu::noinline]] void fetchCompanion(const ServerEntity* latest);
    void deliverOne(const Envelope& envelope, const char* bytes);
    [[gnu::noinline]] void runNextTask();
    [[gnu::cold, gnu::noinline]] void failThrown(const Entry& entry, std::uint64_t ticket);
    [[gnu::noinline]] void drop(EntityId to, const MethodDef& method, std::uint64_t ticket);
    void conclude(std::uint64_t ticket, Answer answer);

    Realm& realm_;
    std::size_t limit_;
    Bag queued_;
    Bag delivering_;
    std::deque<std::pair<Side, std::function<void()>>> tasks_;
    std::string scratch_;

    std::vector<Entry> methods_;                            ///< By number.
    std::vector<std::unique_ptr<MethodHandler>> replaced_;  ///< One may still be running.
    std::map<std::pair<std::string, std::vector<TypeKind>>, std::vector<const MethodDef*>> lookedUp_;
    const ServerEntity* receiver_ = nullptr;
    Call* call_ = nullptr;

    std::map<std::uint64_t, Waiting> waiting_;  ///< By ticket, and so by deadline.
    std::uint64_t lastTicket_ = 0;
    bool fetchesCompanions_ = false;
    std::array<const ServerEntity*, 4> fetched_{};  ///< The last few in this pass.
    std::size_t fetchedCount_ = 0;
};

}  // namespace apollo::bw
