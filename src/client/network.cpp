// The one file of the client that compiles Beast.

#include <orrery/client/network.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/websocket.hpp>

#include <chrono>
#include <optional>
#include <stdexcept>
#include <utility>

#include "client/url.h"
#include "net/wire.h"

namespace orrery::client {
namespace {

namespace asio = boost::asio;
namespace websocket = boost::beast::websocket;
using http::ErrorCode;
using Resolver = asio::ip::basic_resolver<asio::ip::tcp, http::Executor>;

constexpr std::chrono::seconds kPatience{30};  ///< To connect, and of silence after that.
constexpr std::size_t kMaxMessageBytes = std::size_t{256} << 20;

/// Lives as long as some step of it is under way.
class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(const http::Executor& executor, asio::ssl::context* tls, GameUrl url, std::shared_ptr<Client> client,
               Network::Meter meter, std::shared_ptr<void> seat)
        : resolver_(executor),
          deadline_(executor),
          stream_(http::Wire(http::TcpSocket(executor), tls, nullptr)),
          url_(std::move(url)),
          client_(std::move(client)),
          meter_(std::move(meter)),
          seat_(std::move(seat)) {}

    void start() {
        // Later, so that all that one hook asks goes in one message.
        client_->setWaker([weak = weak_from_this()] {
            if (const auto self = weak.lock()) asio::post(self->stream_.get_executor(), [self] { self->write(); });
        });
        deadline_.expires_after(kPatience);
        deadline_.async_wait([self = shared_from_this()](ErrorCode cancelled) {
            if (!cancelled) self->fail(asio::error::timed_out);
        });
        resolver_.async_resolve(url_.host, url_.port, [self = shared_from_this()](ErrorCode error, const auto& found) {
            if (error || !self->seat_) {
                self->fail(error);
                return;
            }
            asio::async_connect(self->wire().next_layer(), found, [self](ErrorCode failure, const auto&) {
                self->then (&Connection::secure)(failure, 0);
            });
        });
    }

private:
    /// One type of handler for every step, so that Beast is compiled once.
    struct Next {
        std::shared_ptr<Connection> self;
        void (Connection::*step)();

        void operator()(ErrorCode error, std::size_t /*bytes*/ = 0) const {
            error || !self->seat_ ? self->fail(error) : (*self.*step)();
        }
    };

    Next then(void (Connection::*step)()) { return {shared_from_this(), step}; }
    http::Wire& wire() { return stream_.next_layer(); }

    void secure() {
        ErrorCode error;
        error = wire().next_layer().set_option(asio::ip::tcp::no_delay(true), error);
        if (SSL* tls = wire().tls()) {
            const char* host = url_.host.c_str();
            const bool isAddress = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(tls), host) == 1;
            if (!isAddress && (SSL_set1_host(tls, host) != 1 || SSL_set_tlsext_host_name(tls, host) != 1)) {
                fail(asio::error::invalid_argument);
                return;
            }
        }
        wire().shakeHands(then(&Connection::upgrade), asio::ssl::stream_base::client);
    }

    void upgrade() {
        stream_.set_option(websocket::stream_base::timeout{kPatience, kPatience, true});
        stream_.read_message_max(kMaxMessageBytes);
        stream_.secure_prng(false);  // Masks protect proxies from the scripts of browsers.
        stream_.binary(true);
        stream_.async_handshake(url_.authority, url_.path, then(&Connection::begin));
    }

    void begin() {
        deadline_.cancel();
        isUpgraded_ = true;
        stream_.async_read(arrived_, then(&Connection::deliver));
        write();
    }

    void deliver() {
        // The next read begins first, as a hook may throw.
        std::swap(arrived_, reading_);
        arrived_.clear();
        stream_.async_read(arrived_, then(&Connection::deliver));
        client_->receive({static_cast<const char*>(reading_.data().data()), reading_.size()});
        if (meter_) meter_(reading_.size());
    }

    void write() {
        if (!isUpgraded_ && client_->farewell()) {
            fail({});
            return;
        }
        if (!isUpgraded_ || isWriting_ || !seat_) return;
        writing_ = client_->takeMessage();
        isWriting_ = !writing_.empty() || client_->farewell();
        if (!writing_.empty()) {
            stream_.async_write(asio::buffer(writing_), then(&Connection::wrote));
        } else if (isWriting_) {
            stream_.async_close(websocket::close_code::normal, then(&Connection::finish));
        }
    }

    void wrote() {
        isWriting_ = false;
        write();
    }

    void finish() { fail({}); }

    void fail(ErrorCode error) {
        if (!std::exchange(seat_, nullptr)) return;
        deadline_.cancel();
        resolver_.cancel();
        wire().cut();
        stream_.set_option(
            websocket::stream_base::timeout{websocket::stream_base::none(), websocket::stream_base::none(), false});
        const bool hasReason = error == websocket::error::closed && !stream_.reason().reason.empty();
        client_->end(Farewell::Lost,
                     url_.authority + ": " + (hasReason ? stream_.reason().reason.c_str() : error.message()));
    }

    Resolver resolver_;
    asio::steady_timer deadline_;
    websocket::stream<http::Wire, false> stream_;
    GameUrl url_;
    std::shared_ptr<Client> client_;
    Network::Meter meter_;
    std::shared_ptr<void> seat_;  ///< By which the network counts it, until it ends.
    boost::beast::flat_buffer arrived_;
    boost::beast::flat_buffer reading_;
    std::string writing_;
    bool isUpgraded_ = false;
    bool isWriting_ = false;
};

}  // namespace

class Network::Loop {
public:
    /// Reading the system's certificates is slow, so it waits for the first secure URL.
    asio::ssl::context& tls(const std::filesystem::path& trusted = {}) {
        if (tls_) return *tls_;
        tls_.emplace(asio::ssl::context::tls_client);
        tls_->set_verify_mode(asio::ssl::verify_peer);
        SSL_CTX_set_min_proto_version(tls_->native_handle(), TLS1_2_VERSION);
        ErrorCode error;
        if (trusted.empty() ? tls_->set_default_verify_paths(error) : tls_->load_verify_file(trusted, error)) {
            throw std::invalid_argument("cannot read certificates from " + trusted.string() + ": " + error.message());
        }
        return *tls_;
    }

    std::shared_ptr<char> seats = std::make_shared<char>();
    asio::io_context events{1};

private:
    std::optional<asio::ssl::context> tls_;
};

Network::Network(const std::filesystem::path& trusted) : loop_(std::make_unique<Loop>()) {
    if (!trusted.empty()) loop_->tls(trusted);
}

Network::~Network() = default;

void Network::connect(std::string_view url, std::shared_ptr<Client> client, Meter meter) {
    if (!client) throw std::invalid_argument("there is no client to connect");
    GameUrl where(url);
    asio::ssl::context* tls = where.isSecure ? &loop_->tls() : nullptr;
    std::make_shared<Connection>(loop_->events.get_executor(), tls, std::move(where), std::move(client),
                                 std::move(meter), loop_->seats)
        ->start();
}

bool Network::run(double seconds) {
    using Clock = std::chrono::steady_clock;
    constexpr double kLongestSeconds = 1e9;
    asio::io_context& events = loop_->events;
    events.restart();
    if (!(seconds > 0)) {
        events.poll();
        return true;
    }
    const std::chrono::duration<double> length(std::min(seconds, kLongestSeconds));
    const Clock::time_point end = Clock::now() + std::chrono::duration_cast<Clock::duration>(length);
    while (open() > 0 && events.poll_one() > 0) {
        if (Clock::now() >= end) return false;
    }
    while (open() > 0 && events.run_one_until(end) > 0) {
    }
    return true;
}

std::size_t Network::open() const { return static_cast<std::size_t>(loop_->seats.use_count() - 1); }

}  // namespace orrery::client
