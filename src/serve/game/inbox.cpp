#include "serve/game/inbox.h"

#include <stdexcept>
#include <utility>

#include "net/rate_limit.h"

namespace orrery::game {

namespace protocol = apollo::bw::protocol;

class Inbox::Listener final : public http::SocketListener {
public:
    Listener(std::shared_ptr<Inbox> inbox, std::uint64_t connection, double bytesPerSecond)
        : inbox_(std::move(inbox)),
          connection_(connection),
          bytes_(bytesPerSecond, (2 * bytesPerSecond) + protocol::kMaxRequestBytes) {}

    ~Listener() override { inbox_->add({Event::Kind::Closed, connection_}); }

    void received(std::string_view message, http::Content /*content*/) override {
        // While the game's thread is busy, nothing else keeps the inbox from growing.
        if (!bytes_.take(static_cast<double>(message.size()))) throw std::length_error("too many bytes");
        inbox_->add({Event::Kind::Message, connection_}, message);
    }

private:
    std::shared_ptr<Inbox> inbox_;
    std::uint64_t connection_;
    RateLimit bytes_;
};

void Inbox::listen(http::Server& web, std::size_t connections, const apollo::bw::SessionOptions& sessions) {
    const http::SocketLimits limits{.connections = connections,
                                    .messageBytes = protocol::kMaxRequestBytes,
                                    .messagesPerSecond = 2 * sessions.requestsPerSecond,
                                    .queuedBytes = 2 * sessions.maxQueuedBytes};
    const auto admit = [self = shared_from_this(), bytesPerSecond = 2 * sessions.requestBytesPerSecond](
                           const http::Request& request, const std::shared_ptr<http::Socket>& socket) {
        const std::uint64_t connection = ++self->connections_;
        self->add({.kind = Event::Kind::Opened, .connection = connection, .socket = socket}, request.peer);
        return std::make_unique<Listener>(self, connection, bytesPerSecond);
    };
    web.addSocket('/' + std::string(protocol::kPath), limits, admit);
}

void Inbox::add(Event event, std::string_view bytes) {
    event.size = bytes.size();
    const std::scoped_lock lock(mutex_);
    waiting_.events.push_back(std::move(event));
    waiting_.bytes += bytes;
}

void Inbox::take(Batch& batch) {
    batch.events.clear();
    batch.bytes.clear();
    const std::scoped_lock lock(mutex_);
    std::swap(batch, waiting_);
}

}  // namespace orrery::game
