#include "run/files.h"

#include <fmt/chrono.h>

#include <array>
#include <cerrno>
#include <ctime>
#include <fstream>
#include <system_error>

#include <orrery/run/run.h>

#include "engine/open_file.h"

namespace orrery {

namespace fs = std::filesystem;

bool isPlainLetter(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '-' || letter == '_';
}

std::string safeFileName(std::string_view name) {
    std::string safe;
    for (const char letter : name) {
        const auto byte = static_cast<unsigned char>(letter);
        safe += isPlainLetter(letter) || byte >= 0x80 ? std::string(1, letter) : fmt::format("%{:02X}", byte);
    }
    return safe;
}

std::string recordFileName(std::string_view kind) { return fmt::format("record-{}.csv", safeFileName(kind)); }

std::string readFile(const fs::path& file, std::size_t maxBytes) {
    const auto checkSize = [&](std::size_t size) {
        if (size <= maxBytes) return;
        throw InputError(fmt::format("{}: is over the limit of {} MiB", file.string(), maxBytes >> 20));
    };
    std::string contents;
    // A pipe has no size until it has been read.
    if (std::error_code none; fs::is_regular_file(file, none)) {
        const std::size_t size = fs::file_size(file);
        checkSize(size);
        contents.reserve(size);
    }
    std::ifstream stream(file, std::ios::binary);
    for (std::array<char, 65536> block{}; stream; checkSize(contents.size())) {
        stream.read(block.data(), block.size());
        contents.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    }
    if (!stream.eof()) throw InputError(fmt::format("{}: {}", file.string(), std::generic_category().message(errno)));
    return contents;
}

void checkOutFolder(const fs::path& out) {
    std::error_code error;
    if (fs::exists(out, error) && !(fs::is_directory(out, error) && fs::is_empty(out, error))) {
        throw InputError(fmt::format("{} is not an empty folder, and nothing is ever overwritten", out.string()));
    }
}

fs::path makeOutFolder(const fs::path& out, std::string_view name, const Peers& peers) {
    if (peers.several()) return peers.firstText(peers.leads() ? makeOutFolder(out, name) : "");
    try {
        if (!out.empty()) {
            checkOutFolder(out);
            fs::create_directories(out);
            return out;
        }
        constexpr std::size_t kLongestName = 40;
        std::string stem;
        std::size_t characters = 0;
        for (const char letter : name) {
            const auto byte = static_cast<unsigned char>(letter);
            const bool continuesUtf8 = (byte & 0xC0U) == 0x80;
            if (!continuesUtf8 && ++characters > kLongestName) break;
            stem += isPlainLetter(letter) || byte >= 0x80 ? letter : '_';
        }
        const std::time_t now = std::time(nullptr);
        std::tm local{};
        stem = fmt::format("runs/{}-{:%Y%m%d-%H%M%S}", stem, *localtime_r(&now, &local));
        fs::create_directories("runs");
        fs::path folder = stem;
        for (int attempt = 2; !fs::create_directory(folder); ++attempt) folder = fmt::format("{}-{}", stem, attempt);
        return folder;
    } catch (const fs::filesystem_error& error) {
        throw InputError(fmt::format("cannot make {}: {}", error.path1().string(), error.code().message()));
    }
}

void replaceFile(const fs::path& file, std::string_view contents) {
    DraftFile draft(file);
    draft.write(0, std::as_bytes(std::span(contents)));
    draft.commit();
}

}  // namespace orrery
