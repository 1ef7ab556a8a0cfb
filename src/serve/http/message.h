#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace orrery::http {

struct Request {
    std::string path;             ///< Decoded. It starts with a slash.
    std::string query{};          ///< As it was sent, without the question mark.
    std::string peer{};           ///< The IP address at the other end, or the one that a local proxy forwards for.
    std::string authorization{};  ///< That header.

    /// Nothing unless `target` is a well-formed path, with or without a query.
    [[nodiscard]] static std::optional<Request> parse(std::string_view target);

    /// Of the query, decoded.
    [[nodiscard]] std::optional<std::string> parameter(std::string_view name) const;
};

struct Response {
    unsigned status = 200;
    std::string body{};
    std::string contentType = "text/plain; charset=utf-8";
    /// By default a page loads nothing from elsewhere, runs no inline script and cannot be framed.
    std::string securityPolicy =
        "default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'";
};

[[nodiscard]] Response notFound();

/// By the extension.
[[nodiscard]] std::string contentTypeOf(const std::filesystem::path& file);

/// The file at `path` below `folder`, or a folder's index.html. What is hidden, or is outside the folder even through
/// a link, is not found.
[[nodiscard]] Response fileBelow(const std::filesystem::path& folder, std::string_view path);

}  // namespace orrery::http
