#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace orrery::http {

/// Tells requests that are meant for this server from those that another site has made a browser send.
class OwnNames {
public:
    /// `isOwn` gets a host's name or address in lower case, without port or brackets; it need not know loopback's.
    /// Throws InputError unless `publicUrl` is empty or a plain http or https URL.
    OwnNames(bool isSecure, const std::string& publicUrl, std::function<bool(const std::string&)> isOwn);

    /// Takes those two headers. Any port will do, as a tunnel has its own, but a page must come from the very host and
    /// port that it calls. Only browsers send an origin.
    [[nodiscard]] bool admits(std::string_view host, std::string_view origin) const;

    /// With a slash at the end; empty if there is none.
    [[nodiscard]] const std::string& publicUrl() const { return publicUrl_; }

private:
    std::string scheme_;
    std::string publicUrl_;
    std::string publicOrigin_;
    std::string publicName_;
    std::function<bool(const std::string&)> isOwn_;
};

}  // namespace orrery::http
