#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include <orrery/engine/buffer.h>

namespace orrery {

/// The answer to a query: a list that needs the heap only when it is longer than `Inline`.
template <class T, std::size_t Inline = 64, std::size_t Alignment = alignof(T)>
    requires std::is_trivially_copyable_v<T>
class ShortList {
public:
    using value_type = T;

    // Written out, so that not even `ShortList{}` clears the storage.
    ShortList() : items_(reinterpret_cast<T*>(storage_)) {}
    explicit ShortList(std::span<const T> items) : ShortList() { append(items); }
    ShortList(const ShortList& other) : ShortList() { append(other); }
    ShortList& operator=(const ShortList& other) {
        if (this == &other) return *this;
        size_ = 0;
        append(other);
        return *this;
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] T* begin() { return items_; }
    [[nodiscard]] T* end() { return items_ + size_; }
    [[nodiscard]] const T* begin() const { return items_; }
    [[nodiscard]] const T* end() const { return items_ + size_; }
    const T& operator[](std::size_t index) const { return items_[index]; }

    void push_back(const T& item) {
        *roomFor(1) = item;
        ++size_;
    }

    /// Returns the end, after which `count` items may be written and then kept by keep().
    T* roomFor(std::size_t count) {
        if (size_ + count > capacity_) [[unlikely]]
            grow(size_ + count);
        return end();
    }
    void keep(std::size_t count) { size_ += count; }

private:
    void append(std::span<const T> items) {
        std::ranges::copy(items, roomFor(items.size()));
        keep(items.size());
    }

    [[gnu::noinline]] void grow(std::size_t needed) {
        const std::size_t capacity = std::max(needed, 2 * capacity_);
        Buffer<T> larger;
        std::memcpy(larger.reserve(capacity), items_, size_ * sizeof(T));
        heap_ = std::move(larger);
        items_ = heap_.data();
        capacity_ = capacity;
    }

    T* items_;
    std::size_t size_ = 0;
    std::size_t capacity_ = Inline;
    Buffer<T> heap_;
    alignas(Alignment) std::byte storage_[Inline * sizeof(T)];
};

}  // namespace orrery
