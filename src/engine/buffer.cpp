#include <orrery/engine/buffer.h>

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

namespace orrery {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;
constexpr std::size_t kCacheLine = 64;

bool isMapped(std::size_t size) { return size >= kHugePage; }

std::byte* onHugePages(void* mapping, std::size_t size) {
    if (mapping == MAP_FAILED) throw std::bad_alloc();
    madvise(mapping, size, MADV_HUGEPAGE);  // Only a hint.
    return static_cast<std::byte*>(mapping);
}

/// Aligns by hand, and notes how far in the byte before: the library's aligned allocation is several times as slow.
std::byte* onHeap(std::size_t size) {
    auto* block = static_cast<std::byte*>(std::calloc(size + kCacheLine, 1));
    if (block == nullptr) throw std::bad_alloc();
    const std::size_t lead = kCacheLine - (reinterpret_cast<std::uintptr_t>(block) % kCacheLine);
    block[lead - 1] = static_cast<std::byte>(lead);
    return block + lead;
}

}  // namespace

void Bytes::release() {
    if (isMapped(size_)) {
        munmap(data_, size_);
    } else {
        std::free(data_ - std::to_integer<int>(data_[-1]));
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
        larger.data_ = onHeap(size);
    }
    larger.size_ = size;
    std::copy_n(data_, size_, larger.data_);
    *this = std::move(larger);
}

}  // namespace orrery
