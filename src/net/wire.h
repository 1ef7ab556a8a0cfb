#pragma once

// Only for the two files that compile Beast: the server's and the game client's.

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ssl.hpp>
#include <boost/beast/websocket/teardown.hpp>

#include <memory>
#include <utility>

namespace orrery::http {

namespace asio = boost::asio;
namespace beast = boost::beast;
using ErrorCode = boost::system::error_code;
using Executor = asio::io_context::executor_type;
using TcpSocket = asio::basic_stream_socket<asio::ip::tcp, Executor>;

// Asio and Beast look for these names.
// NOLINTBEGIN(readability-identifier-naming)

/// A connection with or without TLS, as one type, so that Beast's protocols are compiled once.
class Wire {
public:
    using executor_type = Executor;

    /// `seat` is let go with the connection.
    Wire(TcpSocket socket, asio::ssl::context* tls, std::shared_ptr<void> seat)
        : socket_(std::make_unique<TcpSocket>(std::move(socket))),
          tls_(tls ? std::make_unique<Tls>(*socket_, *tls) : nullptr),
          seat_(std::move(seat)) {}

    [[nodiscard]] Executor get_executor() const { return socket_->get_executor(); }
    [[nodiscard]] TcpSocket& next_layer() const { return *socket_; }
    /// Null without TLS.
    [[nodiscard]] SSL* tls() const { return tls_ ? tls_->native_handle() : nullptr; }

    template <class Done>
    void shakeHands(Done done, asio::ssl::stream_base::handshake_type side = asio::ssl::stream_base::server) {
        tls_ ? tls_->async_handshake(side, std::move(done)) : done(ErrorCode{});
    }

    template <class Buffers, class Done>
    void async_read_some(const Buffers& buffers, Done&& done) {
        tls_ ? tls_->async_read_some(buffers, std::forward<Done>(done))
             : socket_->async_read_some(buffers, std::forward<Done>(done));
    }

    template <class Buffers, class Done>
    void async_write_some(const Buffers& buffers, Done&& done) {
        tls_ ? tls_->async_write_some(buffers, std::forward<Done>(done))
             : socket_->async_write_some(buffers, std::forward<Done>(done));
    }

    /// Ends whatever is under way with an error.
    void cut() {
        ErrorCode ignored;
        ignored = socket_->close(ignored);
    }

    /// WebSocket's own closing handshake has shown that nothing was cut short, so TLS need not have one too.
    template <class Done>
    friend void async_teardown(beast::role_type role, Wire& wire, Done&& done) {
        beast::websocket::async_teardown(role, *wire.socket_, std::forward<Done>(done));
    }

private:
    using Tls = asio::ssl::stream<TcpSocket&>;

    std::unique_ptr<TcpSocket> socket_;
    std::unique_ptr<Tls> tls_;
    std::shared_ptr<void> seat_;
};

// NOLINTEND(readability-identifier-naming)

}  // namespace orrery::http
