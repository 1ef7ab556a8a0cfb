#include <orrery/run/model.h>

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>
#include <tuple>
#include <utility>

#include "engine/open_file.h"

namespace orrery {
namespace {

class MappedFile {
public:
    explicit MappedFile(const std::filesystem::path& path)
        : file_(path, O_RDONLY), size_(file_.size()), version_(version()) {
        address_ = mmap(nullptr, size_, PROT_READ, MAP_SHARED, file_.descriptor(), 0);
        if (address_ == MAP_FAILED) throw std::system_error(errno, std::generic_category(), path.string());
    }
    MappedFile(const MappedFile&) = delete;
    MappedFile& operator=(const MappedFile&) = delete;
    ~MappedFile() { munmap(address_, size_); }

    [[nodiscard]] std::string_view text() const {
        if (version() != version_) {
            throw InputError(fmt::format("{} has been written to since the run read it", file_.path().string()));
        }
        return {static_cast<const char*>(address_), size_};
    }

private:
    using Version = std::tuple<off_t, time_t, long>;

    [[nodiscard]] Version version() const {
        struct stat status{};
        fstat(file_.descriptor(), &status);
        return {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    }

    OpenFile file_;
    std::size_t size_;
    Version version_;
    void* address_ = nullptr;
};

}  // namespace

FileText::FileText(std::string text)
    : view_([text = std::make_shared<const std::string>(std::move(text))]() -> std::string_view { return *text; }) {}

FileText FileText::mapped(const std::filesystem::path& file) try {
    FileText text("");
    text.view_ = [mapping = std::make_shared<const MappedFile>(file)] { return mapping->text(); };
    return text;
} catch (const std::system_error& error) {
    throw InputError(error.what());
}

}  // namespace orrery
