#include "engine/open_file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace orrery {

OpenFile::OpenFile(std::filesystem::path path, int flags)
    : path_(std::move(path)), descriptor_(open(path_.c_str(), flags | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) fail((flags & O_CREAT) != 0 ? "create" : "open");
}

OpenFile::~OpenFile() { close(descriptor_); }

void OpenFile::fail(std::string_view action) const {
    const int cause = errno;
    throw std::system_error(cause, std::generic_category(), fmt::format("cannot {} {}", action, path_.string()));
}

std::uint64_t OpenFile::size() const {
    struct stat status{};
    if (fstat(descriptor_, &status) != 0) fail("read");
    return static_cast<std::uint64_t>(status.st_size);
}

void OpenFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t got = pread(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
        if (got == 0) errno = ENODATA;
        if (got <= 0 && errno != EINTR) fail("read");
        if (got > 0) done += static_cast<std::size_t>(got);
    }
}

void OpenFile::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t put = pwrite(descriptor_, &bytes[done], bytes.size() - done, static_cast<off_t>(offset + done));
        if (put < 0 && errno != EINTR) fail("write");
        if (put > 0) done += static_cast<std::size_t>(put);
    }
}

void OpenFile::cut(std::uint64_t size) const {
    if (ftruncate(descriptor_, static_cast<off_t>(size)) != 0) fail("shorten");
}

void OpenFile::sync() const {
    // Some file systems cannot sync a folder, and say so with EINVAL.
    if (fsync(descriptor_) != 0 && errno != EINVAL) fail("write");
}

DraftFile::DraftFile(const std::filesystem::path& file)
    : OpenFile(std::filesystem::path(file) += ".part", O_WRONLY | O_CREAT | O_TRUNC), file_(file) {}

DraftFile::~DraftFile() {
    if (!committed_) unlink(path().c_str());
}

void DraftFile::commit() {
    sync();
    std::filesystem::rename(path(), file_);
    committed_ = true;
    OpenFile(file_.has_parent_path() ? file_.parent_path() : ".", O_RDONLY | O_DIRECTORY).sync();
}

}  // namespace orrery
