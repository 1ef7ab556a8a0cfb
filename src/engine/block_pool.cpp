#include <orrery/engine/block_pool.h>

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <new>
#include <utility>

namespace orrery {
namespace {

/// One huge page.
constexpr std::size_t kSlabSize = std::size_t{2} << 20;
constexpr std::size_t kBlockAlignment = 64;
constexpr std::size_t kLargestTiny = 768;

/// Whole huge pages, for as much as one, so that the system aligns them.
std::size_t mappedSize(std::size_t size) {
    return size < kSlabSize ? size : (size + kSlabSize - 1) / kSlabSize * kSlabSize;
}

}  // namespace

void* takeSystemBytes(std::size_t size) {
    if (size <= kLargestTiny) return std::memset(::operator new(size), 0, size);
    // Faulting small pages in all at once is cheaper than one by one.
    const int flags = MAP_PRIVATE | MAP_ANONYMOUS | (size < kSlabSize ? MAP_POPULATE : 0);
    void* bytes = mmap(nullptr, mappedSize(size), PROT_READ | PROT_WRITE, flags, -1, 0);
    if (bytes == MAP_FAILED) throw std::bad_alloc();
    if (size >= kSlabSize) madvise(bytes, mappedSize(size), MADV_HUGEPAGE);  // Only a hint.
    return bytes;
}

void giveSystemBytes(void* bytes, std::size_t size) noexcept {
    if (size <= kLargestTiny) {
        ::operator delete(bytes);
    } else {
        munmap(bytes, mappedSize(size));
    }
}

BlockPool::BlockPool(std::size_t blockSize)
    : blockSize_((blockSize + kBlockAlignment - 1) / kBlockAlignment * kBlockAlignment),
      blocksPerSlab_(slabSize() / blockSize_) {}

void BlockPool::swap(BlockPool& other) noexcept {
    std::swap(blockSize_, other.blockSize_);
    std::swap(blocksPerSlab_, other.blocksPerSlab_);
    std::swap(slabs_, other.slabs_);
    std::swap(firstWithRoom_, other.firstWithRoom_);
    std::swap(taken_, other.taken_);
    std::swap(free_, other.free_);
    std::swap(unusedSlabs_, other.unusedSlabs_);
}

void* BlockPool::take() {
    if (free_ == 0 && taken_ < blocksPerSlab_ / 2) {
        void* block = ::operator new(blockSize_, std::align_val_t{kBlockAlignment});
        ++taken_;
        return block;
    }
    if (free_ == 0) addSlab();
    // Always filling the first slabs lets the last ones drain.
    while (slabs_[firstWithRoom_].taken == blocksPerSlab_) ++firstWithRoom_;
    Slab& slab = slabs_[firstWithRoom_];
    if (slab.taken++ == 0) --unusedSlabs_;
    ++taken_;
    --free_;
    if (slab.returned == nullptr) return slab.bytes + (slab.touched++ * blockSize_);
    return std::exchange(slab.returned, *static_cast<void**>(slab.returned));
}

void BlockPool::give(void* block) noexcept {
    --taken_;
    const auto slab = std::ranges::partition_point(
        slabs_, [&](const Slab& each) { return std::less_equal<>()(each.bytes + slabSize(), block); });
    if (slab == slabs_.end() || std::less<>()(block, slab->bytes)) {
        ::operator delete(block, std::align_val_t{kBlockAlignment});
    } else {
        ::new (block) void*(std::exchange(slab->returned, block));
        ++free_;
        firstWithRoom_ = std::min<std::size_t>(firstWithRoom_, slab - slabs_.begin());
        if (--slab->taken == 0) ++unusedSlabs_;
    }
    // An unused slab stays while it may soon be needed: a pool at the boundary must not map and unmap by turns.
    while (unusedSlabs_ != 0 && (2 * free_ >= 3 * blocksPerSlab_ || 4 * taken_ <= blocksPerSlab_)) releaseUnusedSlab();
}

std::size_t BlockPool::slabSize() const { return std::max(kSlabSize, blockSize_); }

void BlockPool::addSlab() {
    if (slabs_.size() == slabs_.capacity()) slabs_.reserve((2 * slabs_.size()) + 1);
    auto* bytes = static_cast<std::byte*>(takeSystemBytes(slabSize()));
    const auto added = slabs_.insert(std::ranges::upper_bound(slabs_, bytes, {}, &Slab::bytes), Slab{bytes});
    firstWithRoom_ = added - slabs_.begin();
    free_ += blocksPerSlab_;
    ++unusedSlabs_;
}

void BlockPool::releaseUnusedSlab() {
    const auto slab = std::ranges::find(slabs_, 0U, &Slab::taken);
    giveSystemBytes(slab->bytes, slabSize());
    slabs_.erase(slab);
    firstWithRoom_ = 0;
    free_ -= blocksPerSlab_;
    --unusedSlabs_;
}

}  // namespace orrery
