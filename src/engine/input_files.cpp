#include <orrery/engine/input_files.h>

#include <fstream>
#include <sstream>
#include <utility>

namespace orrery {
namespace {

InputFinder::Find& currentFinder() {
    thread_local InputFinder::Find find;
    return find;
}

}  // namespace

std::unique_ptr<std::istream> openInput(const std::filesystem::path& file) {
    if (currentFinder()) return std::make_unique<std::istringstream>(currentFinder()(file));
    return std::make_unique<std::ifstream>(file, std::ios::binary);
}

InputFinder::InputFinder(Find find) : outer_(std::exchange(currentFinder(), std::move(find))) {}

InputFinder::~InputFinder() { currentFinder() = std::move(outer_); }

}  // namespace orrery
