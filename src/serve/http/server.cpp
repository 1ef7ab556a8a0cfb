#include "serve/http/server.h"

#include <fmt/core.h>
#include <openssl/x509v3.h>
#include <boost/asio/ip/host_name.hpp>

#include <thread>

#include <orrery/run/model.h>

#include "run/files.h"
#include "serve/http/page_session.h"

namespace orrery::http {
namespace {

asio::ip::address checkedAddress(const ServerAddress& address) {
    ErrorCode error;
    auto ip = asio::ip::make_address(address.listen == "localhost" ? "127.0.0.1" : address.listen, error);
    if (error) throw InputError(fmt::format("--listen: must be an IP address, not '{}'", address.listen));
    if (address.cert.empty() != address.key.empty()) throw InputError("--cert and --key go together");
    if (!ip.is_loopback() && address.cert.empty()) {
        throw InputError(
            fmt::format("--listen {}: needs --cert and --key, since others could read the traffic; "
                        "behind a proxy on this machine, use --public-url instead",
                        address.listen));
    }
    return ip;
}

std::optional<asio::ssl::context> tlsOf(const ServerAddress& address) {
    constexpr std::size_t kMaxPemBytes = std::size_t{1} << 20;
    if (address.cert.empty()) return std::nullopt;
    asio::ssl::context tls(asio::ssl::context::tls_server);
    SSL_CTX_set_min_proto_version(tls.native_handle(), TLS1_2_VERSION);
    tls.set_password_callback([](std::size_t, asio::ssl::context::password_purpose) { return ""; });
    ErrorCode error;
    if (tls.use_certificate_chain(asio::buffer(readFile(address.cert, kMaxPemBytes)), error)) {
        throw InputError(fmt::format("--cert {}: is no certificate in PEM", address.cert.string()));
    }
    if (tls.use_private_key(asio::buffer(readFile(address.key, kMaxPemBytes)), asio::ssl::context::pem, error) ||
        SSL_CTX_check_private_key(tls.native_handle()) != 1) {
        throw InputError(
            fmt::format("--key {}: is not the certificate's key, in PEM and without a password", address.key.string()));
    }
    return tls;
}

}  // namespace

class Server::Core {
public:
    explicit Core(const ServerAddress& address)
        : ip_(checkedAddress(address)),
          tls_(tlsOf(address)),
          names_(tls_.has_value(), address.publicUrl, [this](const std::string& name) { return isOwn(name); }) {
        ErrorCode error = listen(address.port.value_or(ServerAddress::kUsualPort));
        if (error == asio::error::address_in_use && !address.port) error = listen(0);
        if (error) {
            throw InputError(fmt::format("cannot listen on {}, port {}: {}", address.listen,
                                         address.port.value_or(ServerAddress::kUsualPort), error.message()));
        }
        port_ = acceptor_.local_endpoint().port();
    }

    [[nodiscard]] Routes& routes() { return routes_; }
    [[nodiscard]] std::uint16_t port() const { return port_; }

    [[nodiscard]] std::string url() const {
        if (!names_.publicUrl().empty()) return names_.publicUrl();
        const bool needsBrackets = ip_.is_v6() && !ip_.is_unspecified();
        return fmt::format("http{}://{}:{}/", tls_ ? "s" : "", needsBrackets ? '[' + name_ + ']' : name_, port_);
    }

    void start() {
        accept();
        thread_ = std::jthread([this] {
            io_.run();
            goAway();
        });
    }

    void stop() { io_.stop(); }

private:
    ErrorCode listen(std::uint16_t port) {
        const asio::ip::tcp::endpoint endpoint(ip_, port);
        try {
            acceptor_ = Acceptor(io_.get_executor(), endpoint);
            return {};
        } catch (const boost::system::system_error& error) {
            return error.code();
        }
    }

    bool isOwn(const std::string& name) {
        if (name == name_) return true;
        X509* cert = tls_ ? SSL_CTX_get0_certificate(tls_->native_handle()) : nullptr;
        return cert != nullptr && (X509_check_host(cert, name.data(), name.size(), 0, nullptr) == 1 ||
                                   X509_check_ip_asc(cert, name.c_str(), 0) == 1);
    }

    void accept() {
        acceptor_.async_accept([this](ErrorCode error, TcpSocket socket) {
            if (!acceptor_.is_open()) return;
            if (!error) {
                admit(std::move(socket));
                accept();
                return;
            }
            // Out of file descriptors, most likely, and trying again at once would spin.
            pause_.expires_after(std::chrono::milliseconds(100));
            pause_.async_wait([this](ErrorCode) { accept(); });
        });
    }

    void admit(TcpSocket socket) {
        ErrorCode error;
        const asio::ip::address ip = socket.remote_endpoint(error).address();
        if (error || socket.set_option(asio::ip::tcp::no_delay(true), error) || connections_ >= kMaxConnections) return;
        const std::string peer = ip.to_string();
        std::size_t& ofPeer = connectionsOf_[peer];
        if (ofPeer >= kMaxConnectionsOfPeer && !ip.is_loopback()) return;
        ++ofPeer;
        ++connections_;
        const std::shared_ptr<void> seat(nullptr, [this, peer](void*) {
            --connections_;
            if (--connectionsOf_[peer] == 0) connectionsOf_.erase(peer);
        });
        Wire wire(std::move(socket), tls_ ? &*tls_ : nullptr, seat);
        std::make_shared<PageSession>(std::move(wire), peer, routes_, names_)->start();
    }

    void goAway() {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(250);
        acceptor_.close();
        io_.restart();
        for (auto& [path, route] : routes_.sockets) {
            for (SocketSession* session : route.sessions) session->goAway();
            while (!route.sessions.empty() && io_.run_one_until(deadline) > 0) continue;
        }
    }

    using Acceptor = asio::basic_socket_acceptor<asio::ip::tcp, Executor>;

    asio::ip::address ip_;
    std::string name_ = ip_.is_unspecified() ? asio::ip::host_name() : ip_.to_string();
    std::uint16_t port_ = 0;
    std::optional<asio::ssl::context> tls_;
    OwnNames names_;
    Routes routes_;
    std::size_t connections_ = 0;
    std::map<std::string, std::size_t> connectionsOf_;
    // The sessions end with it, and use all of the above until then.
    asio::io_context io_{1};
    Acceptor acceptor_{io_.get_executor()};
    asio::steady_timer pause_{io_};
    std::jthread thread_;
};

Server::Server(const ServerAddress& address) : core_(std::make_unique<Core>(address)) {}

Server::~Server() { core_->stop(); }

void Server::addPage(std::string path, PageHandler handler) {
    core_->routes().pages[std::move(path)] = std::move(handler);
}

void Server::addSocket(std::string path, SocketLimits limits, SocketHandler handler) {
    core_->routes().sockets[std::move(path)] = {limits, std::move(handler)};
}

void Server::start() { core_->start(); }

std::uint16_t Server::port() const { return core_->port(); }

std::string Server::url() const { return core_->url(); }

}  // namespace orrery::http
