#pragma once

#include <gtest/gtest.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

namespace orrery::scratch {

inline std::string contentsOf(const std::filesystem::path& file) {
    return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

inline std::vector<std::string> split(const std::string& text, char separator) {
    std::vector<std::string> pieces;
    std::istringstream stream(text);
    for (std::string piece; std::getline(stream, piece, separator);) pieces.push_back(piece);
    return pieces;
}

inline std::vector<std::string> linesOf(const std::filesystem::path& file) { return split(contentsOf(file), '\n'); }

inline void writeFile(const std::filesystem::path& file, const std::string& contents) {
    std::ofstream(file, std::ios::binary) << contents;
}

/// Runs each test in an empty working folder of its own.
class InScratchFolder : public ::testing::Test {
protected:
    InScratchFolder() {
        std::string pattern = (std::filesystem::temp_directory_path() / "orrery-XXXXXX").string();
        folder_ = mkdtemp(pattern.data());
        std::filesystem::current_path(folder_);
    }

    ~InScratchFolder() override {
        std::filesystem::current_path(former_);
        std::filesystem::remove_all(folder_);
    }

private:
    std::filesystem::path former_ = std::filesystem::current_path();
    std::filesystem::path folder_;
};

}  // namespace orrery::scratch
