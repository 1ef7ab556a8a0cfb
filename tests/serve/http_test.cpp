#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <thread>

#include <orrery/run/model.h>

#include "net/rate_limit.h"
#include "serve/http/own_names.h"
#include "serve/http/server.h"
#include "support/raw_client.h"
#include "support/scratch.h"

namespace orrery::http {
namespace {

using namespace std::chrono_literals;
using testing::EndsWith;
using testing::HasSubstr;

class Echo : public SocketListener {
public:
    Echo(std::shared_ptr<Socket> socket, std::atomic<int>& living) : socket_(std::move(socket)), living_(living) {
        ++living_;
    }
    ~Echo() override { --living_; }

    void received(std::string_view message, Content content) override {
        if (message == "nonsense") throw std::invalid_argument("that is nonsense");
        socket_->send(std::string(message), content);
    }

private:
    std::shared_ptr<Socket> socket_;
    std::atomic<int>& living_;
};

class ServerThread : public testing::Test {
protected:
    void start(SocketLimits limits = {}) {
        server->addPage("/", [](const Request& request) { return Response{200, "root " + request.path}; });
        server->addPage("/a/", [](const Request& request) { return Response{200, request.parameter("q").value()}; });
        server->addSocket("/shut", {}, [](const Request&, const auto&) { return nullptr; });
        server->addSocket("/echo", limits, [this](const Request&, const std::shared_ptr<Socket>& socket) {
            if (!std::exchange(hasFirst_, true)) first.set_value(socket);
            return std::make_unique<Echo>(socket, living);
        });
        server->start();
    }

    std::unique_ptr<RawClient> join() {
        auto client = std::make_unique<RawClient>(server->port());
        EXPECT_EQ(client->upgrade("/echo"), 101);
        return client;
    }

    int statusOf(const std::string& target, const std::string& headers = "Host: localhost\r\n") {
        return RawClient::statusOf(RawClient(server->port()).get(target, headers));
    }

    bool allListenersEnd() {
        for (int i = 0; i < 5000 && living > 0; ++i) std::this_thread::sleep_for(2ms);
        return living == 0;
    }

    std::atomic<int> living = 0;
    std::promise<std::shared_ptr<Socket>> first;
    std::optional<Server> server{ServerAddress{.port = 0}};

private:
    bool hasFirst_ = false;
};

TEST_F(ServerThread, AnswersByTheLongestPathOnOneConnection) {
    start();
    RawClient client(server->port());
    EXPECT_THAT(client.get("/b%20c"), EndsWith("root /b c"));
    EXPECT_THAT(client.get("/a/b?pq=1&q=x+%26y&r"), EndsWith("\r\n\r\nx &y"));
    EXPECT_THAT(client.get("/"), HasSubstr("Content-Security-Policy: default-src 'self'"));
    EXPECT_EQ(RawClient::statusOf(client.get("/a/")), 500);
    EXPECT_EQ(server->url(), "http://127.0.0.1:" + std::to_string(server->port()) + "/");
}

TEST_F(ServerThread, RefusesForeignAndMalformedRequests) {
    start();
    EXPECT_EQ(statusOf("/", "Host: elsewhere.test\r\n"), 403);
    EXPECT_EQ(statusOf("/", ""), 403);
    EXPECT_EQ(statusOf("/%zz"), 400);
    EXPECT_EQ(statusOf("/%00"), 400);
    EXPECT_EQ(statusOf("/", "Host: localhost\r\nContent-Length: 5\r\n"), 400);
    EXPECT_EQ(RawClient(server->port()).upgrade("/echo", "Host: localhost\r\nOrigin: http://elsewhere.test\r\n"), 403);
    EXPECT_EQ(RawClient(server->port()).upgrade("/none"), 404);
    RawClient refused(server->port());
    refused.upgrade("/shut");
    EXPECT_EQ(refused.closeCode(), 1008);
}

TEST_F(ServerThread, AnOffenceClosesOnlyItsOwnSocket) {
    start({.messageBytes = 200, .messagesPerSecond = 10});
    const auto bystander = join();
    const auto codeAfter = [&](const std::function<void(RawClient&)>& offend) {
        const auto client = join();
        offend(*client);
        return client->closeCode();
    };
    EXPECT_EQ(codeAfter([](RawClient& client) { client.send("nonsense"); }), 1007);
    EXPECT_EQ(codeAfter([](RawClient& client) { client.send(std::string(201, 'x')); }), 1009);
    EXPECT_EQ(codeAfter([](RawClient& client) { client.send("", RawClient::Opcode{3}); }), 1002);
    EXPECT_EQ(codeAfter([](RawClient& client) {
                  for (int i = 0; i < 200; ++i) client.send("x");
              }),
              1008);
    bystander->send("still here", RawClient::Binary);
    const RawClient::Frame frame = bystander->receive();
    EXPECT_EQ(frame.opcode, RawClient::Binary);
    EXPECT_EQ(frame.payload, "still here");
}

TEST_F(ServerThread, SendsInOrderFromAnotherThreadAndThenCloses) {
    start();
    const auto client = join();
    const auto socket = first.get_future().get();
    for (int i = 0; i < 1000; ++i) ASSERT_TRUE(socket->send(std::to_string(i)));
    socket->close(CloseCode{4001}, "bye");
    EXPECT_FALSE(socket->send("late"));
    for (int i = 0; i < 1000; ++i) ASSERT_EQ(client->receive().payload, std::to_string(i));
    EXPECT_EQ(client->closeCode(), 4001);
}

TEST_F(ServerThread, CutsAPeerThatDoesNotRead) {
    start({.queuedBytes = 100'000});
    const auto client = join();
    const auto socket = first.get_future().get();
    int sent = 0;
    while (sent < 10'000 && socket->send(std::string(50'000, 'x'))) {
        ++sent;
        ASSERT_LT(socket->queuedBytes(), 151'000U);
    }
    EXPECT_LT(sent, 10'000);
    EXPECT_TRUE(allListenersEnd());
}

TEST_F(ServerThread, CutsASilentPeerAndFreesItsSeat) {
    start({.connections = 1, .idle = 600ms});
    const auto client = join();
    EXPECT_EQ(RawClient(server->port()).upgrade("/echo"), 503);
    EXPECT_EQ(client->receive().opcode, RawClient::Ping);
    EXPECT_EQ(client->closeCode(), 0);
    EXPECT_TRUE(allListenersEnd());
    join();
}

TEST_F(ServerThread, ASocketMayOutliveItsServer) {
    start();
    const auto client = join();
    const auto socket = first.get_future().get();
    server.reset();
    EXPECT_EQ(living, 0);
    EXPECT_FALSE(socket->send("late"));
    EXPECT_EQ(client->closeCode(), 1001);
}

TEST(Server, RefusesAnUnsafeOrTakenAddress) {
    const auto refusal = [](const ServerAddress& address) -> std::string {
        try {
            const Server server(address);
        } catch (const InputError& error) {
            return error.what();
        }
        return "";
    };
    const Server taken({.port = 0});
    EXPECT_THAT(refusal({.listen = "0.0.0.0", .port = taken.port()}), HasSubstr("needs --cert and --key"));
    EXPECT_THAT(refusal({.listen = "meadow"}), HasSubstr("must be an IP address"));
    EXPECT_THAT(refusal({.cert = "cert.pem"}), HasSubstr("go together"));
    EXPECT_THAT(refusal({.cert = __FILE__, .key = __FILE__}), HasSubstr("--cert"));
    EXPECT_THAT(refusal({.port = 0, .publicUrl = "example.org"}), HasSubstr("--public-url"));
    EXPECT_THAT(refusal({.port = taken.port()}), HasSubstr("in use"));
}

TEST(OwnNames, APageMustComeFromTheHostThatItCalls) {
    const OwnNames names(false, "HTTPS://Example.org:443/Meadow",
                         [](const std::string& name) { return name == "own"; });
    EXPECT_EQ(names.publicUrl(), "HTTPS://Example.org:443/Meadow/");
    EXPECT_TRUE(names.admits("LocalHost:9", "http://localhost:9"));
    EXPECT_TRUE(names.admits("[::1]:9", ""));
    EXPECT_TRUE(names.admits("own", "http://own"));
    EXPECT_TRUE(names.admits("example.org", "https://example.org"));
    EXPECT_TRUE(names.admits("127.0.0.1:9", "https://example.org"));
    EXPECT_FALSE(names.admits("example.org", "http://example.org"));
    EXPECT_FALSE(names.admits("localhost:9", "http://localhost:10"));
    EXPECT_FALSE(names.admits("localhost:9", "null"));
    EXPECT_FALSE(names.admits("localhost.other.test", ""));
    EXPECT_FALSE(names.admits("localhost:9@other.test", ""));
}

TEST(RateLimit, AllowsABurstAndThenTheRate) {
    const auto start = RateLimit::Clock::now();
    RateLimit limit(10, 2);
    EXPECT_TRUE(limit.take(2, start));
    EXPECT_FALSE(limit.take(1, start + 50ms));
    EXPECT_TRUE(limit.take(1, start + 110ms));
    limit.charge(5);
    EXPECT_LT(limit.left(start + 500ms), 0);
    EXPECT_EQ(limit.left(start + 1h), 2);
}

using FileBelow = scratch::InScratchFolder;

TEST_F(FileBelow, StaysInItsFolder) {
    const std::filesystem::path site = "site";
    std::filesystem::create_directory(site);
    for (const char* file : {"site/index.html", "site/.hidden", "outside"}) scratch::writeFile(file, "text");
    std::filesystem::create_symlink("../outside", site / "link");
    EXPECT_EQ(fileBelow(site, "/").body, "text");
    EXPECT_EQ(fileBelow(site, "/index.html").contentType, "text/html; charset=utf-8");
    for (const char* path : {"/../outside", "/.hidden", "/link", "/none"})
        EXPECT_EQ(fileBelow(site, path).status, 404U);
}

}  // namespace
}  // namespace orrery::http
