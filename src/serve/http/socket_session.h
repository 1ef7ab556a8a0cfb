#pragma once

// Part of server.cpp, the one file that compiles Beast.

#include <boost/asio/post.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket/stream.hpp>

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <unordered_set>

#include "net/rate_limit.h"
#include "net/wire.h"
#include "serve/http/server.h"

namespace orrery::http {

using RawRequest = beast::http::request<beast::http::empty_body>;

class SocketSession;

struct SocketRoute {
    SocketLimits limits;
    SocketHandler handler;
    std::unordered_set<SocketSession*> sessions{};
};

/// What other threads see of a session. It holds nothing of Asio's, so it may outlive the server.
class Outbox final : public Socket {
public:
    struct Letter {
        std::string bytes;
        Content content = Content::Binary;
        std::optional<CloseCode> closing{};  ///< With it, `bytes` is the reason.
    };

    /// `wake` is called under the lock when there is something to do, with true if that is to cut the connection.
    Outbox(std::size_t limit, std::function<void(bool)> wake) : limit_(limit), wake_(std::move(wake)) {}

    bool send(std::string message, Content content) override { return add({std::move(message), content}); }
    [[nodiscard]] std::size_t queuedBytes() const override { return queued_; }
    void close(CloseCode code, std::string_view reason) override { add({asReason(reason), Content::Text, code}); }

    [[nodiscard]] bool isOpen() const { return isOpen_; }

    /// The oldest letter, which stays until pop(); null if there is none, and then the next one wakes the session.
    [[nodiscard]] const Letter* next() {
        const std::scoped_lock lock(mutex_);
        isAwake_ = !letters_.empty();
        return isAwake_ ? &letters_.front() : nullptr;
    }

    void pop() {
        const std::scoped_lock lock(mutex_);
        queued_ -= weightOf(letters_.front());
        letters_.pop_front();
    }

    /// When no letter is being written any more.
    void seal() {
        const std::scoped_lock lock(mutex_);
        isOpen_ = false;
        letters_.clear();
        queued_ = 0;
    }

private:
    static std::size_t weightOf(const Letter& letter) { return sizeof(Letter) + letter.bytes.size(); }

    /// A reason must be UTF-8, also when it is cut short or quotes the peer.
    static std::string asReason(std::string_view text) {
        std::string reason(text.substr(0, beast::websocket::reason_string::static_capacity));
        std::ranges::replace_if(reason, [](unsigned char byte) { return byte >= 0x80; }, '?');
        return reason;
    }

    bool add(Letter letter) {
        const std::scoped_lock lock(mutex_);
        if (!isOpen_) return false;
        const bool isFull = queued_ > limit_;
        isOpen_ = !isFull && !letter.closing;
        if (!isFull) {
            queued_ += weightOf(letter);
            letters_.push_back(std::move(letter));
        }
        if (!std::exchange(isAwake_, true) || isFull) wake_(isFull);
        return !isFull;
    }

    std::size_t limit_;
    std::function<void(bool)> wake_;
    std::mutex mutex_;
    std::deque<Letter> letters_;
    std::atomic<std::size_t> queued_ = 0;
    std::atomic<bool> isOpen_ = true;
    bool isAwake_ = false;
};

/// One WebSocket, on the server's thread. It lives as long as a read or a write is under way.
class SocketSession : public std::enable_shared_from_this<SocketSession> {
public:
    SocketSession(Wire wire, SocketRoute& route)
        : stream_(std::move(wire)),
          route_(route),
          rate_(route.limits.messagesPerSecond, 2 * route.limits.messagesPerSecond) {
        route_.sessions.insert(this);
        stream_.set_option(beast::websocket::stream_base::timeout{Server::kPatience, route.limits.idle, true});
        stream_.read_message_max(route.limits.messageBytes);
        stream_.auto_fragment(false);
        stream_.control_callback([this](beast::websocket::frame_type, beast::string_view) {
            if (!rate_.take()) cut();
        });
    }
    SocketSession(const SocketSession&) = delete;
    SocketSession& operator=(const SocketSession&) = delete;

    ~SocketSession() {
        if (outbox_) outbox_->seal();
        route_.sessions.erase(this);
    }

    void accept(const RawRequest& raw, Request request) {
        stream_.async_accept(raw, [self = shared_from_this(), request = std::move(request)](ErrorCode error) {
            if (!error) self->open(request);
        });
    }

    void goAway() {
        if (outbox_) outbox_->close(CloseCode::GoingAway, "the server is stopping");
    }

private:
    void cut() { stream_.next_layer().cut(); }

    void open(const Request& request) {
        const auto wake = [executor = stream_.get_executor(), weak = weak_from_this()](bool mustCut) {
            asio::post(executor, [weak, mustCut] {
                if (const auto self = weak.lock()) mustCut ? self->cut() : self->write();
            });
        };
        outbox_ = std::make_shared<Outbox>(route_.limits.queuedBytes, wake);
        guarded([&] { listener_ = route_.handler(request, outbox_); });
        if (!listener_) outbox_->close(CloseCode::Refused, "");
        read();
    }

    template <class Call>
    void guarded(const Call& call) {
        try {
            call();
        } catch (const std::exception& error) {
            outbox_->close(CloseCode::Malformed, error.what());
        }
    }

    void read() {
        stream_.async_read(arrived_, [self = shared_from_this()](ErrorCode error, std::size_t) {
            error ? self->cut() : self->deliver();
        });
    }

    void deliver() {
        if (!rate_.take()) {
            outbox_->close(CloseCode::Refused, "too many messages");
            // One that floods and does not read would never get as far as the closing.
            if (++ignored_ > kMaxIgnored) cut();
        }
        const std::string_view message(static_cast<const char*>(arrived_.data().data()), arrived_.size());
        if (outbox_->isOpen()) {
            guarded([&] { listener_->received(message, stream_.got_text() ? Content::Text : Content::Binary); });
        }
        arrived_.clear();
        read();
    }

    void write() {
        const Outbox::Letter* letter = outbox_->next();
        if (letter == nullptr) return;
        if (letter->closing) {
            const beast::websocket::close_reason why(static_cast<beast::websocket::close_code>(*letter->closing),
                                                     letter->bytes);
            stream_.async_close(why, [self = shared_from_this()](ErrorCode) {});
            return;
        }
        stream_.text(letter->content == Content::Text);
        stream_.async_write(asio::buffer(letter->bytes), [self = shared_from_this()](ErrorCode error, std::size_t) {
            self->outbox_->pop();
            error ? self->cut() : self->write();
        });
    }

    static constexpr int kMaxIgnored = 1000;

    beast::websocket::stream<Wire, false> stream_;
    SocketRoute& route_;
    RateLimit rate_;
    int ignored_ = 0;
    beast::flat_buffer arrived_;
    std::shared_ptr<Outbox> outbox_;
    std::unique_ptr<SocketListener> listener_;
};

}  // namespace orrery::http
