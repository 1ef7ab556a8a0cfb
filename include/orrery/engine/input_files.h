#pragma once

#include <filesystem>
#include <functional>
#include <istream>
#include <memory>
#include <string>

namespace orrery {

/// Opens a file that a model is built from. A run keeps a copy of each such file, and gives that copy when it is
/// repeated, resumed or forked. Outside a run it is the file itself, in a failed state if that cannot be opened.
[[nodiscard]] std::unique_ptr<std::istream> openInput(const std::filesystem::path& file);

/// While it lives, it gives openInput() the contents of files, on the thread that made it.
class InputFinder {
public:
    using Find = std::function<std::string(const std::filesystem::path&)>;

    explicit InputFinder(Find find);
    InputFinder(const InputFinder&) = delete;
    InputFinder& operator=(const InputFinder&) = delete;
    ~InputFinder();

private:
    Find outer_;
};

}  // namespace orrery
