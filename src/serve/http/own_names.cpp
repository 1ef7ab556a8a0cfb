#include "serve/http/own_names.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include <orrery/run/model.h>

namespace orrery::http {
namespace {

std::string inLowerCase(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    return lower;
}

/// Of NAME, NAME:PORT or [ADDRESS]:PORT; empty for anything else.
std::string nameIn(std::string_view host) {
    if (const std::size_t colon = host.find_last_not_of("0123456789"); colon < host.size() && host[colon] == ':') {
        host = host.substr(0, colon);
    }
    const bool isBracketed = host.starts_with('[') && host.ends_with(']');
    if (isBracketed) host = host.substr(1, host.size() - 2);
    const char* allowed = isBracketed ? "0123456789abcdef:." : "0123456789abcdefghijklmnopqrstuvwxyz-_.";
    return std::string(host.find_first_not_of(allowed) == std::string_view::npos ? host : "");
}

}  // namespace

OwnNames::OwnNames(bool isSecure, const std::string& publicUrl, std::function<bool(const std::string&)> isOwn)
    : scheme_(isSecure ? "https://" : "http://"), isOwn_(std::move(isOwn)) {
    if (publicUrl.empty()) return;
    publicUrl_ = publicUrl.ends_with('/') ? publicUrl : publicUrl + '/';
    const std::string lower = inLowerCase(publicUrl_);
    for (const auto& [scheme, usualPort] :
         {std::pair<std::string, std::string>{"http://", ":80"}, {"https://", ":443"}}) {
        if (!lower.starts_with(scheme)) continue;
        publicOrigin_ = lower.substr(0, lower.find('/', scheme.size()));
        publicName_ = nameIn(publicOrigin_.substr(scheme.size()));
        if (publicOrigin_.ends_with(usualPort)) publicOrigin_.resize(publicOrigin_.size() - usualPort.size());
    }
    if (publicName_.empty() || lower.find_first_of("?# ") != std::string::npos) {
        throw InputError(fmt::format("--public-url: must be like https://example.org/meadow/, not '{}'", publicUrl));
    }
}

bool OwnNames::admits(std::string_view host, std::string_view origin) const {
    const std::string called = inLowerCase(host);
    const std::string name = nameIn(called);
    if (name.empty()) return false;
    const bool isDirect = name == "localhost" || name == "127.0.0.1" || name == "::1" || isOwn_(name);
    if (!isDirect && name != publicName_) return false;
    const std::string page = inLowerCase(origin);
    return page.empty() || page == publicOrigin_ || (isDirect && page == scheme_ + called);
}

}  // namespace orrery::http
