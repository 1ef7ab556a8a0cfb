#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace orrery {

/// Zeroed memory, which comes straight from the system unless it is tiny. A container that shrinks as a million small
/// objects die must keep off the heap: glibc answers any larger request by first merging all of those objects.
[[nodiscard]] void* takeSystemBytes(std::size_t size);
void giveSystemBytes(void* bytes, std::size_t size) noexcept;

template <class T>
struct SystemAllocator {
    using value_type = T;

    SystemAllocator() = default;
    template <class Other>
    SystemAllocator(const SystemAllocator<Other>&) {}

    static T* allocate(std::size_t count) { return static_cast<T*>(takeSystemBytes(count * sizeof(T))); }
    static void deallocate(T* items, std::size_t count) { giveSystemBytes(items, count * sizeof(T)); }
    bool operator==(const SystemAllocator&) const = default;
};

/// Hands out blocks of one size, aligned to a cache line. A few come from the heap; many come from slabs on huge
/// pages, which spares most page faults and TLB misses. A slab goes back to the system once it is unused.
class BlockPool {
public:
    explicit BlockPool(std::size_t blockSize);
    BlockPool(const BlockPool&) = delete;
    BlockPool& operator=(const BlockPool&) = delete;
    /// Every block must have been given back.
    ~BlockPool() = default;

    void swap(BlockPool& other) noexcept;

    /// The contents are undefined.
    [[nodiscard]] void* take();
    void give(void* block) noexcept;

    [[nodiscard]] std::size_t taken() const { return taken_; }
    [[nodiscard]] std::size_t bytes() const { return (taken_ + free_) * blockSize_; }
    /// Whether a few blocks keep many slabs in use. Moving every block to a newly taken one mends that.
    [[nodiscard]] bool isScattered() const { return free_ > (3 * taken_) + (2 * blocksPerSlab_); }

private:
    struct Slab {
        std::byte* bytes;
        void* returned = nullptr;   ///< The first of a list that runs through the blocks themselves.
        std::uint32_t touched = 0;  ///< The blocks from here on have never been taken.
        std::uint32_t taken = 0;
    };

    [[nodiscard]] std::size_t slabSize() const;
    void addSlab();
    void releaseUnusedSlab();

    std::size_t blockSize_;
    std::size_t blocksPerSlab_;
    std::vector<Slab> slabs_;        ///< By address.
    std::size_t firstWithRoom_ = 0;  ///< No slab before this one has a free block.
    std::size_t taken_ = 0;
    std::size_t free_ = 0;
    std::size_t unusedSlabs_ = 0;
};

}  // namespace orrery
