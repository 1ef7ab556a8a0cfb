#include "serve/http/own_names.h"

#include <fmt/core.h>

#include <utility>

#include <orrery/run/model.h>

#include "net/url.h"

namespace orrery::http {

OwnNames::OwnNames(bool isSecure, const std::string& publicUrl, std::function<bool(const std::string&)> isOwn)
    : scheme_(isSecure ? "https://" : "http://"), isOwn_(std::move(isOwn)) {
    if (publicUrl.empty()) return;
    publicUrl_ = publicUrl.ends_with('/') ? publicUrl : publicUrl + '/';
    const std::optional<Url> url = Url::parse(publicUrl);
    if (!url || !url->scheme.starts_with("http") || publicUrl.find_first_of("?#") != std::string::npos) {
        throw InputError(fmt::format("--public-url: must be like https://example.org/meadow/, not '{}'", publicUrl));
    }
    const auto& [text, host, port] = url->authority;
    publicName_ = host;
    publicOrigin_ = url->scheme + "://" + (port == url->usualPort() ? text.substr(0, text.rfind(':')) : text);
}

bool OwnNames::admits(std::string_view host, std::string_view origin) const {
    const std::optional<Authority> called = Authority::parse(host);
    if (!called) return false;
    const std::string& name = called->host;
    const bool isDirect = name == "localhost" || name == "127.0.0.1" || name == "::1" || isOwn_(name);
    if (!isDirect && name != publicName_) return false;
    const std::string page = inLowerCase(origin);
    return page.empty() || page == publicOrigin_ || (isDirect && page == scheme_ + called->text);
}

}  // namespace orrery::http
