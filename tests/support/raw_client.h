#pragma once

#include <arpa/inet.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace orrery {

/// HTTP and WebSocket byte by byte, on loopback, so that a test can also stall or break the protocol.
class RawClient {
public:
    enum Opcode : std::uint8_t { Gone = 0, Text = 1, Binary = 2, Close = 8, Ping = 9, Pong = 10 };

    struct Frame {
        Opcode opcode = Gone;
        std::string payload{};

        [[nodiscard]] int closeCode() const {
            return opcode == Close
                       ? (static_cast<std::uint8_t>(payload[0]) * 256) + static_cast<std::uint8_t>(payload[1])
                       : 0;
        }
    };

    explicit RawClient(std::uint16_t port) : socket_(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
        const timeval patience{.tv_sec = 30, .tv_usec = 0};
        setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
        const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}, {}};
        if (connect(socket_, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
            ::close(socket_);
            throw std::runtime_error("nothing listens on the port");
        }
    }
    RawClient(const RawClient&) = delete;
    RawClient& operator=(const RawClient&) = delete;
    ~RawClient() { ::close(socket_); }

    void write(std::string_view bytes) const { ::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

    /// The whole response. Each line of `headers` ends in \r\n.
    std::string get(const std::string& target, const std::string& headers = "Host: localhost\r\n") {
        write("GET " + target + " HTTP/1.1\r\n" + headers + "\r\n");
        return response();
    }

    std::string response() {
        std::string head;
        for (std::string byte; !head.ends_with("\r\n\r\n") && !(byte = read(1)).empty();) head += byte;
        const std::string key = "Content-Length: ";
        const std::size_t length = head.find(key);
        return length == std::string::npos ? head : head + read(std::stoul(head.substr(length + key.size())));
    }

    /// Returns the status, which is 101 if the WebSocket is open.
    int upgrade(const std::string& target, const std::string& headers = "Host: localhost\r\n") {
        return statusOf(get(target, headers +
                                        "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                                        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"));
    }

    static int statusOf(const std::string& response) { return response.empty() ? 0 : std::stoi(response.substr(9)); }

    /// Of under 64 KiB. The mask is zero.
    void send(std::string_view payload, Opcode opcode = Text) const {
        std::string frame{static_cast<char>(0x80 | opcode)};
        if (payload.size() < 126) {
            frame += static_cast<char>(0x80 | payload.size());
        } else {
            frame += {'\xfe', static_cast<char>(payload.size() >> 8), static_cast<char>(payload.size())};
        }
        write(frame.append(4, '\0').append(payload));
    }

    Frame receive() {
        const std::string head = read(2);
        if (head.size() < 2) return {};
        std::size_t size = head[1] & 0x7f;
        if (size >= 126) {
            const std::string digits = read(size == 126 ? 2 : 8);
            size = 0;
            for (const unsigned char digit : digits) size = (size << 8) | digit;
        }
        return {static_cast<Opcode>(head[0] & 0x0f), read(size)};
    }

    /// Skips to the end. Returns the code that the server closed with, or 0 if it cut the connection.
    int closeCode() {
        Frame frame = receive();
        while (frame.opcode != Close && frame.opcode != Gone) frame = receive();
        return frame.closeCode();
    }

private:
    /// Less only at the end of the connection.
    [[nodiscard]] std::string read(std::size_t size) const {
        std::string bytes(size, '\0');
        for (std::size_t got = 0; got < size;) {
            const ssize_t more = recv(socket_, bytes.data() + got, size - got, MSG_WAITALL);
            if (more < 0 && errno == EAGAIN) throw std::runtime_error("the server is silent");
            if (more <= 0) return bytes.substr(0, got);
            got += more;
        }
        return bytes;
    }

    int socket_;
};

}  // namespace orrery
