#include "serve/http/message.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "run/files.h"

namespace orrery::http {
namespace {

std::optional<std::string> percentDecoded(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        auto byte = static_cast<unsigned char>(text[i]);
        if (byte == '%') {
            const std::string_view digits = text.substr(i + 1, 2);
            const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr;
            if (end - digits.data() != 2) return std::nullopt;
            i += 2;
        }
        if (byte == 0) return std::nullopt;
        decoded += static_cast<char>(byte);
    }
    return decoded;
}

}  // namespace

std::optional<Request> Request::parse(std::string_view target) {
    const std::size_t mark = target.find('?');
    const std::optional<std::string> path = percentDecoded(target.substr(0, mark));
    if (!path || !path->starts_with('/')) return std::nullopt;
    return Request{*path, std::string(mark == std::string_view::npos ? "" : target.substr(mark + 1))};
}

std::optional<std::string> Request::parameter(std::string_view name) const {
    const std::string key = '&' + std::string(name) + '=';
    const std::size_t found = ('&' + query).find(key);
    if (found == std::string::npos) return std::nullopt;
    const std::size_t start = found + key.size() - 1;
    std::string value = query.substr(start, query.find('&', start) - start);
    std::ranges::replace(value, '+', ' ');
    return percentDecoded(value);
}

Response notFound() { return {404, "There is no such page.\n"}; }

std::string contentTypeOf(const std::filesystem::path& file) {
    static const std::map<std::string, std::string> kTypes{{".html", "text/html; charset=utf-8"},
                                                           {".css", "text/css; charset=utf-8"},
                                                           {".js", "text/javascript; charset=utf-8"},
                                                           {".mjs", "text/javascript; charset=utf-8"},
                                                           {".txt", "text/plain; charset=utf-8"},
                                                           {".json", "application/json"},
                                                           {".wasm", "application/wasm"},
                                                           {".svg", "image/svg+xml"},
                                                           {".png", "image/png"},
                                                           {".jpg", "image/jpeg"},
                                                           {".jpeg", "image/jpeg"},
                                                           {".webp", "image/webp"},
                                                           {".woff2", "font/woff2"}};
    const auto found = kTypes.find(file.extension().string());
    return found == kTypes.end() ? "application/octet-stream" : found->second;
}

Response fileBelow(const std::filesystem::path& folder, std::string_view path) {
    namespace fs = std::filesystem;
    constexpr std::size_t kMaxFileBytes = std::size_t{64} << 20;
    std::error_code error;
    fs::path file = folder / fs::path(path).relative_path();
    if (fs::is_directory(file, error)) file /= "index.html";
    file = fs::canonical(file, error);
    if (error || !fs::is_regular_file(file)) return notFound();
    // The way to anything outside starts with "..".
    const fs::path way = file.lexically_relative(fs::canonical(folder));
    if (std::ranges::any_of(way, [](const fs::path& step) { return step.native().starts_with('.'); })) {
        return notFound();
    }
    return {200, readFile(file, kMaxFileBytes), contentTypeOf(file)};
}

}  // namespace orrery::http
