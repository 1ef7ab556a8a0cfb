#include <orrery/engine/buffer.h>

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <new>

namespace orrery {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::align_val_t kCacheLine{64};

bool isMapped(std::size_t size) { return size >= kHugePage; }

std::byte* onHugePages(void* mapping, std::size_t size) {
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    madvise(mapping, size, MADV_HUGEPAGE);  // Only a hint.
    return static_cast<std::byte*>(mapping);
}

}  // namespace

Bytes::~Bytes() {
    if (isMapped(size_)) {
        munmap(data_, size_);
    } else {
        ::operator delete(data_, kCacheLine);
    }
}

void Bytes::grow(std::size_t size) {
    size = std::max(size, size_ + (size_ / 2));
    if (isMapped(size)) size = (size + kHugePage - 1) / kHugePage * kHugePage;
    if (isMapped(size_)) {
        data_ = onHugePages(mremap(data_, size_, size, MREMAP_MAYMOVE), size);
        size_ = size;
        return;
    }
    Bytes larger;
    if (isMapped(size)) {
        void* mapping = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        larger.data_ = onHugePages(mapping, size);
    } else {
        larger.data_ = static_cast<std::byte*>(::operator new(size, kCacheLine));
        std::memset(larger.data_ + size_, 0, size - size_);
    }
    larger.size_ = size;
    std::copy_n(data_, size_, larger.data_);
    *this = std::move(larger);
}

}  // namespace orrery
