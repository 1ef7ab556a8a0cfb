#pragma once

#include <algorithm>
#include <cstddef>
#include <memory_resource>

#include <orrery/engine/block_pool.h>

namespace apollo::bw::replication {

/// Gives a pool its larger chunks on huge pages. Clients take their turns by place, not by address, so on small pages
/// a fifth of a round goes on translating addresses.
class HugePages final : public std::pmr::memory_resource {
private:
    static constexpr std::size_t kPage = std::size_t{2} << 20;

    static bool isLarge(std::size_t size) { return size >= kPage / 8; }

    void* do_allocate(std::size_t size, std::size_t alignment) override {
        if (isLarge(size)) return orrery::takeSystemBytes(std::max(size, kPage));
        return std::pmr::new_delete_resource()->allocate(size, alignment);
    }

    void do_deallocate(void* bytes, std::size_t size, std::size_t alignment) override {
        if (isLarge(size)) {
            orrery::giveSystemBytes(bytes, std::max(size, kPage));
            return;
        }
        std::pmr::new_delete_resource()->deallocate(bytes, size, alignment);
    }

    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

}  // namespace apollo::bw::replication
