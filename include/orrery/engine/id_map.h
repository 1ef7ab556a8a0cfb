#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <unordered_map>
#include <utility>
#include <vector>

#include <orrery/engine/types.h>

namespace orrery {

/// A map from Id to T whose memory follows the living. Ids lie in pages indexed by id; a page under an eighth full
/// moves its survivors to a hash map. `T{}` means absent and cannot be stored. Fastest when ids arrive in order.
template <class T>
class IdMap {
public:
    [[nodiscard]] std::size_t size() const { return size_; }

    /// Null if absent. Valid until the next insert or erase.
    [[nodiscard]] const T* find(Id id) const {
        if (const Page* page = pageOf(id)) {
            const T& slot = page->slots[id % kPageSize];
            return slot == T{} ? nullptr : &slot;
        }
        const auto found = survivors_.find(id);
        return found == survivors_.end() ? nullptr : &found->second;
    }
    [[nodiscard]] T* find(Id id) { return const_cast<T*>(std::as_const(*this).find(id)); }

    /// `id` must be absent.
    void insert(Id id, T value) {
        if (id / kPageSize >= pages_.size()) openPage(id / kPageSize);
        if (Page* page = pageOf(id)) {
            page->slots[id % kPageSize] = std::move(value);
            ++page->count;
        } else {
            survivors_.emplace(id, std::move(value));
        }
        ++size_;
    }

    /// Returns what was stored, or `T{}`.
    T erase(Id id) {
        T* slot = find(id);
        if (slot == nullptr) return T{};
        T value = std::exchange(*slot, T{});
        --size_;
        if (Page* page = pageOf(id)) {
            --page->count;
            if (id / kPageSize + 1 < pages_.size()) closeIfSparse(id / kPageSize);
        } else {
            survivors_.erase(id);
        }
        return value;
    }

private:
    static constexpr std::size_t kPageSize = 4096;

    struct Page {
        std::array<T, kPageSize> slots{};
        std::size_t count = 0;
    };

    [[nodiscard]] Page* pageOf(Id id) const {
        return id / kPageSize < pages_.size() ? pages_[id / kPageSize].get() : nullptr;
    }

    void openPage(std::size_t number) {
        if (!pages_.empty()) closeIfSparse(pages_.size() - 1);
        pages_.resize(number + 1);
        pages_.back() = std::make_unique<Page>();
    }

    void closeIfSparse(std::size_t number) {
        Page& page = *pages_[number];
        if (page.count >= kPageSize / 8) return;
        for (std::size_t slot = 0; slot < kPageSize; ++slot) {
            if (page.slots[slot] != T{}) survivors_.emplace((number * kPageSize) + slot, std::move(page.slots[slot]));
        }
        pages_[number].reset();
    }

    std::vector<std::unique_ptr<Page>> pages_;
    std::unordered_map<Id, T> survivors_;
    std::size_t size_ = 0;
};

}  // namespace orrery
