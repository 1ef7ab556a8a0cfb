// A tick visits every part and nothing else of an actor. From the general heap, parts would lie between their Actors
// and its bookkeeping, and take three times the memory traffic. Blocks are kept for later parts of their size.

#include <array>
#include <mutex>
#include <utility>

#include <april/logic/actorcomp.h>

#include "engine/sanitizers.h"

namespace april {
namespace {

class PartPool {
public:
#if ORRERY_UNDER_ASAN
    static constexpr std::size_t kLargest = 0;  // So that the sanitizer sees each part begin and end.
#else
    static constexpr std::size_t kLargest = 256;
#endif

    void* take(std::size_t size) {
        const std::scoped_lock lock(mutex_);
        if (free_ != nullptr) return std::exchange(free_, *static_cast<void**>(free_));
        if (left_ < size) {
            next_ = static_cast<std::byte*>(::operator new(kSlab));
            left_ = kSlab;
        }
        left_ -= size;
        return std::exchange(next_, next_ + size);
    }

    void giveBack(void* block) {
        const std::scoped_lock lock(mutex_);
        *static_cast<void**>(block) = std::exchange(free_, block);
    }

private:
    static constexpr std::size_t kSlab = 1U << 16;

    std::mutex mutex_;
    void* free_ = nullptr;  ///< Each free block begins with the address of the next.
    std::byte* next_ = nullptr;
    std::size_t left_ = 0;
};

/// By size, which for a class is a multiple of its alignment.
constinit std::array<PartPool, (PartPool::kLargest / alignof(ActorComp)) + 1> partPools;

}  // namespace

void* ActorComp::operator new(std::size_t size) {
    return size > PartPool::kLargest ? ::operator new(size) : partPools[size / alignof(ActorComp)].take(size);
}

void ActorComp::operator delete(void* part, std::size_t size) {
    if (size > PartPool::kLargest) {
        ::operator delete(part);
    } else {
        partPools[size / alignof(ActorComp)].giveBack(part);
    }
}

}  // namespace april
