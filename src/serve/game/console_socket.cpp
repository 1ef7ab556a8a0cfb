// Both ends of the console. Each text on the socket ends in a zero byte. The operator's first is the working folder,
// and each of the rest a line; the server answers a line with three: "ok" or "failed", the output, and the prompt.

#include "serve/game/console_socket.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>

#include <algorithm>
#include <system_error>
#include <utility>

#include "serve/game/state_folder.h"

namespace orrery {
namespace {

using Local = boost::asio::local::stream_protocol;
using SocketError = boost::system::error_code;

/// A socket's address holds only about a hundred bytes, so this leads to it through its open folder.
class ShortAddress {
public:
    explicit ShortAddress(const std::filesystem::path& file)
        : folder_(file.parent_path(), O_PATH | O_DIRECTORY), name_(file.filename()) {}

    [[nodiscard]] Local::endpoint endpoint() const {
        return fmt::format("/proc/self/fd/{}/{}", folder_.descriptor(), name_);
    }

private:
    OpenFile folder_;
    std::string name_;
};

std::string framed(std::string_view text) {
    std::string frame(text);
    std::ranges::replace(frame, '\0', ' ');
    return frame + '\0';
}

/// `size` includes the zero.
std::string takeFrame(std::string& arrived, std::size_t size) {
    std::string text = arrived.substr(0, size - 1);
    arrived.erase(0, size);
    return text;
}

}  // namespace

class game::ConsoleSocket::Listener {
public:
    Listener(std::filesystem::path file, LineHandler onLine, LeaveHandler onLeave)
        : file_(std::move(file)), onLine_(std::move(onLine)), onLeave_(std::move(onLeave)) {
        using std::filesystem::perms;
        std::filesystem::remove(file_);
        acceptor_ = Local::acceptor(io_, ShortAddress(file_).endpoint());
        std::filesystem::permissions(file_, perms::owner_read | perms::owner_write);
        accept();
    }
    Listener(const Listener&) = delete;
    Listener& operator=(const Listener&) = delete;

    ~Listener() {
        std::error_code none;
        std::filesystem::remove(file_, none);
    }

    void poll() {
        // A script that is piped in would otherwise keep the tick waiting to its end.
        constexpr int kMostSteps = 8;
        for (int step = 0; step < kMostSteps && io_.poll_one() > 0; ++step) continue;
    }

private:
    struct Caller {
        Local::socket socket;
        Desk desk;
        std::string arrived{};
        std::string reply{};
    };

    void accept() {
        acceptor_.async_accept([this](SocketError error, Local::socket socket) {
            if (!error) read(std::make_shared<Caller>(Caller{std::move(socket), {++desks_}}));
            accept();
        });
    }

    void read(const std::shared_ptr<Caller>& caller) {
        const auto hear = [this, caller](SocketError error, std::size_t size) {
            if (error) {
                onLeave_(caller->desk);
            } else if (caller->desk.folder.empty()) {
                caller->desk.folder = takeFrame(caller->arrived, size);
                read(caller);
            } else {
                onLine_(caller->desk, takeFrame(caller->arrived, size),
                        [this, caller](const ConsoleReply& reply) { write(caller, reply); });
            }
        };
        boost::asio::async_read_until(caller->socket, boost::asio::dynamic_buffer(caller->arrived, kMaxLineBytes + 1),
                                      '\0', hear);
    }

    void write(const std::shared_ptr<Caller>& caller, const ConsoleReply& reply) {
        caller->reply = framed(reply.failed ? "failed" : "ok") + framed(reply.output) + framed(reply.prompt);
        boost::asio::async_write(
            caller->socket, boost::asio::buffer(caller->reply),
            [this, caller](SocketError error, std::size_t) { error ? onLeave_(caller->desk) : read(caller); });
    }

    std::filesystem::path file_;
    LineHandler onLine_;
    LeaveHandler onLeave_;
    std::uint64_t desks_ = 0;
    boost::asio::io_context io_{1};
    Local::acceptor acceptor_{io_};
};

game::ConsoleSocket::ConsoleSocket(const std::filesystem::path& file, LineHandler onLine, LeaveHandler onLeave)
    : listener_(std::make_unique<Listener>(file, std::move(onLine), std::move(onLeave))) {}

game::ConsoleSocket::~ConsoleSocket() = default;

void game::ConsoleSocket::poll() { listener_->poll(); }

struct GameConsole::Line {
    void send(std::string_view text) { boost::asio::write(socket, boost::asio::buffer(framed(text))); }
    std::string receive() {
        const std::size_t size = boost::asio::read_until(socket, boost::asio::dynamic_buffer(arrived), '\0');
        return takeFrame(arrived, size);
    }

    boost::asio::io_context io{1};
    Local::socket socket{io};
    std::string arrived;
};

GameConsole::GameConsole(const std::filesystem::path& folder) : line_(std::make_unique<Line>()) {
    const std::optional<std::filesystem::path> found = findGame(folder);
    if (!found) throw InputError(folder.string() + " is not a game: it has no scripts/entities.xml");
    const std::filesystem::path file = game::StateFolder::of(*found).console();
    std::error_code unseen;
    SocketError error = boost::asio::error::connection_refused;
    if (std::filesystem::exists(file, unseen)) error = line_->socket.connect(ShortAddress(file).endpoint(), error);
    if (unseen == std::errc::permission_denied || error == boost::asio::error::access_denied) {
        throw InputError(fmt::format("only the user who serves {} can open its console", found->string()));
    }
    if (error) throw InputError(fmt::format("{0} is not running; start it with `orrery serve {0}`", found->string()));
    line_->send(std::filesystem::current_path().string());
}

GameConsole::~GameConsole() = default;

ConsoleReply GameConsole::ask(std::string_view line) {
    constexpr std::size_t kMaxBytes = game::ConsoleSocket::kMaxLineBytes;
    if (line.size() > kMaxBytes) throw InputError(fmt::format("a line may have {} bytes", kMaxBytes));
    try {
        line_->send(line);
        ConsoleReply reply;
        reply.failed = line_->receive() != "ok";
        reply.output = line_->receive();
        reply.prompt = line_->receive();
        return reply;
    } catch (const boost::system::system_error&) {
        throw std::runtime_error("the server has stopped");
    }
}

}  // namespace orrery
