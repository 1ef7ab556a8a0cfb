// What comes from a browser, and URLs. Only text is parsed: no socket is opened.

#include <stdexcept>

#include "client/url.h"
#include "fuzz/target.h"
#include "serve/http/message.h"
#include "serve/http/own_names.h"
#include "serve/viewer/orders.h"

namespace fuzz {
namespace {

namespace http = orrery::http;

Inputs someTargets() {
    write("public/a b/index.html", "open");
    write("public/.hidden", "secret");
    write("outside", "secret");
    std::filesystem::create_symlink("../outside", "public/link");
    return {"/a%20b/?token=x%2B+y&z", "/../outside", "/%2ehidden", "/link"};
}

void serveTarget(const std::string& target) {
    const std::optional<http::Request> request = http::Request::parse(target);
    if (!request) return;
    static_cast<void>(request->parameter("token"));
    require(http::fileBelow("public", request->path).body != "secret", "only the folder's open files are served");
}

/// The lines are a public URL, a Host header and an Origin header.
void checkNames(const std::string& text) {
    Inputs lines = split(text, '\n');
    lines.resize(3);
    const http::OwnNames names(false, lines[0], [](const std::string&) { return false; });
    static_cast<void>(names.admits(lines[1], lines[2]));
}

Inputs someOrders() {
    return {R"({"do":"view","map":0,"followed":3,"tracking":true,"colour":"kind","box":[0,0,4.5,4]})",
            R"({"do":"restart","seed":"7","name":"a.b","value":"1","speed":2})", R"({"do":"ack"})"};
}

}  // namespace

std::vector<Target> webTargets() {
    const auto orRefuse = refusing<std::invalid_argument>;
    return {
        {"game_url", [] { return Inputs{"http://localhost:8642/game/?a#b", "wss://[::1]/socket"}; },
         orRefuse([](const std::string& url) { static_cast<void>(orrery::client::GameUrl(url)); })},
        {"http_target", someTargets, serveTarget},
        {"http_names", [] { return Inputs{"https://example.org:443/a/\n[::1]:80\nhttp://[::1]:80", "\nlocalhost"}; },
         refusing<orrery::InputError>(checkNames)},
        {"viewer_order", someOrders,
         orRefuse([](const std::string& text) { static_cast<void>(orrery::viewer::parseMessage(text)); })},
    };
}

}  // namespace fuzz
