#pragma once

// Part of server.cpp, the one file that compiles Beast.

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/websocket/rfc6455.hpp>

#include <map>

#include "serve/http/own_names.h"
#include "serve/http/socket_session.h"

namespace orrery::http {

struct Routes {
    std::map<std::string, PageHandler, std::greater<>> pages;  ///< A path comes before those that it lies below.
    std::map<std::string, SocketRoute> sockets;

    [[nodiscard]] Response answer(const Request& request) const {
        for (const auto& [path, handler] : pages) {
            if (path.ends_with('/') ? !request.path.starts_with(path) : request.path != path) continue;
            try {
                return handler(request);
            } catch (const std::exception&) {
                return {500, "The server could not make this page.\n"};
            }
        }
        return notFound();
    }
};

/// One HTTP connection, until it ends or becomes a WebSocket.
class PageSession : public std::enable_shared_from_this<PageSession> {
public:
    PageSession(Wire wire, std::string peer, Routes& routes, const OwnNames& names)
        : wire_(std::move(wire)),
          timer_(wire_.get_executor()),
          peer_(std::move(peer)),
          routes_(routes),
          names_(names) {}

    void start() {
        restartTimer();
        wire_.shakeHands([self = shared_from_this()](ErrorCode error) {
            if (!error) self->read();
        });
    }

private:
    void restartTimer() {
        timer_.expires_after(Server::kPatience);
        timer_.async_wait([weak = weak_from_this()](ErrorCode cancelled) {
            if (const auto self = weak.lock(); self && !cancelled) self->wire_.cut();
        });
    }

    void read() {
        restartTimer();
        parser_.emplace().header_limit(Server::kMaxHeaderBytes);
        auto arrived = [self = shared_from_this()](ErrorCode error, std::size_t) {
            if (error == beast::http::error::end_of_stream) return;
            const RawRequest& raw = self->parser_->get();
            if (std::optional<Response> response = error ? refusalOf(error) : self->route(raw)) {
                const bool keepsAlive = response->status < 400 && raw.keep_alive();
                self->reply(std::move(*response), keepsAlive, raw.method() == beast::http::verb::head);
            }
        };
        beast::http::async_read_header(wire_, arrived_, *parser_, std::move(arrived));
    }

    static Response refusalOf(ErrorCode error) {
        if (error == beast::http::error::header_limit) return {431, "The request is too long.\n"};
        return {400, "The request is malformed.\n"};
    }

    /// Nothing if the connection has become a WebSocket.
    std::optional<Response> route(const RawRequest& raw) {
        using beast::http::field;
        using beast::http::verb;
        if (!names_.admits(raw[field::host], raw[field::origin])) {
            return Response{403,
                            "The Host or Origin is foreign. Behind a proxy, name the address with --public-url.\n"};
        }
        if (raw.method() != verb::get && raw.method() != verb::head) return Response{405, "Only GET and HEAD.\n"};
        std::optional<Request> request = Request::parse(raw.target());
        if (!request || !parser_->is_done()) return refusalOf(beast::http::error::bad_target);
        if (!rate_.take()) return Response{429, "Too many requests.\n"};
        request->peer = visitorBehindProxy(raw).value_or(peer_);
        request->authorization = raw[field::authorization];
        if (!beast::websocket::is_upgrade(raw)) return routes_.answer(*request);

        const auto found = routes_.sockets.find(request->path);
        if (found == routes_.sockets.end()) return notFound();
        SocketRoute& route = found->second;
        if (route.sessions.size() >= route.limits.connections) return Response{503, "Too many connections.\n"};
        std::make_shared<SocketSession>(std::move(wire_), route)->accept(raw, std::move(*request));
        return std::nullopt;
    }

    void reply(Response response, bool keepsAlive, bool isHead) {
        serializer_.reset();
        response_ = {};
        response_.result(response.status);
        response_.set("Content-Type", response.contentType);
        response_.set("Content-Security-Policy", response.securityPolicy);
        response_.set("X-Content-Type-Options", "nosniff");
        response_.set("Referrer-Policy", "no-referrer");
        response_.set("Cache-Control", "no-cache");
        response_.keep_alive(keepsAlive);
        response_.content_length(response.body.size());
        if (!isHead) response_.body() = std::move(response.body);
        serializer_.emplace(response_);
        write();
    }

    void write() {
        restartTimer();
        beast::http::async_write_some(wire_, *serializer_, [self = shared_from_this()](ErrorCode error, std::size_t) {
            if (error) return;
            if (!self->serializer_->is_done()) {
                self->write();
            } else if (self->response_.keep_alive()) {
                self->read();
            }
        });
    }

    /// Only a proxy on this machine is believed, and only in the last address, which is the one that it added.
    [[nodiscard]] std::optional<std::string> visitorBehindProxy(const RawRequest& raw) const {
        ErrorCode error;
        if (names_.publicUrl().empty() || !asio::ip::make_address(peer_, error).is_loopback()) return std::nullopt;
        std::string list;
        for (auto [header, end] = raw.equal_range("X-Forwarded-For"); header != end; ++header) list = header->value();
        const asio::ip::address visitor = asio::ip::make_address(list.substr(list.find_last_of(", ") + 1), error);
        return error ? std::nullopt : std::optional(visitor.to_string());
    }

    Wire wire_;
    asio::steady_timer timer_;
    std::string peer_;
    Routes& routes_;
    const OwnNames& names_;
    RateLimit rate_{200, 1000};
    beast::flat_buffer arrived_;
    std::optional<beast::http::request_parser<beast::http::empty_body>> parser_;
    beast::http::response<beast::http::string_body> response_;
    std::optional<beast::http::response_serializer<beast::http::string_body>> serializer_;
};

}  // namespace orrery::http
