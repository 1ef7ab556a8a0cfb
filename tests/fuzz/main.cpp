// One libFuzzer program for all parsers: fuzz --target=NAME CORPUS_FOLDER, or fuzz --list.

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <span>
#include <sstream>

#include <orrery/scenario/scenario.h>

#include "engine/machine.h"
#include "fuzz/target.h"

namespace fs = std::filesystem;

// Takes the place of the engine's own, so that a world too large for a quick try is refused as on a small machine.
std::uint64_t orrery::availableMemory() { return 1 << 20; }

namespace fuzz {
namespace {

Target chosen;
fs::path workingFolder;

std::vector<Target> allTargets() {
    std::vector<Target> all;
    for (const auto& some : {scenarioTargets(), snapshotTargets(), gameTargets(), webTargets()}) {
        all.insert(all.end(), some.begin(), some.end());
    }
    return all;
}

/// libFuzzer's own paths start where the program did, so the working folder holds only during a call.
class InWorkingFolder {
public:
    InWorkingFolder() { fs::current_path(workingFolder); }
    InWorkingFolder(const InWorkingFolder&) = delete;
    ~InWorkingFolder() { fs::current_path(former_); }

private:
    fs::path former_ = fs::current_path();
};

void start(std::span<char*> words) {
    for (const Target& target : allTargets()) {
        if (words.size() == 2 && words[1] == std::string_view("--list")) std::cout << target.name << '\n';
        if (words.size() > 2 && words[1] == "--target=" + target.name) chosen = target;
    }
    if (!chosen.read) {
        if (words.size() != 2) std::cerr << "Usage: fuzz --list | fuzz --target=NAME FOLDER_OR_FILE [-OPTION=N]...\n";
        std::exit(words.size() == 2 ? 0 : 2);
    }
    std::string pattern = fs::temp_directory_path() / "orrery-fuzz-XXXXXX";
    require(mkdtemp(pattern.data()) != nullptr, "a temporary folder can be made");
    workingFolder = pattern;
    std::atexit([] { fs::remove_all(workingFolder); });

    const fs::path corpus = fs::absolute(words[2]);
    const InWorkingFolder inside;
    const Inputs seeds = chosen.prepare();
    for (std::size_t n = 0; n < seeds.size() && fs::is_directory(corpus); ++n) {
        write(corpus / ("seed-" + std::to_string(n)), seeds[n]);
    }
}

}  // namespace

void require(bool holds, std::string_view promise) {
    if (holds) return;
    std::cerr << "It is not so that " << promise << '\n';
    std::abort();
}

std::string contentsOf(const fs::path& file) {
    return (std::ostringstream() << std::ifstream(file, std::ios::binary).rdbuf()).str();
}

void write(const fs::path& file, std::string_view contents) {
    fs::create_directories(fs::absolute(file).parent_path());
    std::ofstream(file, std::ios::binary) << contents;
}

Inputs filesBelow(std::string_view folder, std::string_view extension) {
    Inputs found;
    for (const auto& entry : fs::recursive_directory_iterator(fs::path(PROJECT_DIR) / folder)) {
        if (entry.path().extension() == extension) found.push_back(contentsOf(entry.path()));
    }
    return found;
}

Inputs split(std::string_view text, char separator) {
    Inputs pieces(1);
    for (const char letter : text) {
        if (letter == separator) {
            pieces.emplace_back();
        } else {
            pieces.back() += letter;
        }
    }
    return pieces;
}

orrery::ModelRequest tinyMeadow(const Inputs& settings) {
    orrery::ModelRequest request{.file = PROJECT_DIR "/scenarios/meadow.toml",
                                 .settings = {"world.size=[6, 4]", "kinds.grazer.count=5", "kinds.hunter.count=2"},
                                 .ticks = 4,
                                 .threads = 1};
    request.settings.insert(request.settings.end(), settings.begin(), settings.end());
    return request;
}

orrery::LoadedModel load(const orrery::ModelRequest& request) { return orrery::loadScenario(request); }

}  // namespace fuzz

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's names and types.
extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
    fuzz::start({*words, static_cast<std::size_t>(*count)});
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    const fuzz::InWorkingFolder inside;
    fuzz::chosen.read({bytes, size});
    return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
