#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace orrery {

/// Bytes aligned to a cache line. A large block lies on huge pages, grows without a copy, and takes up memory only
/// where it has been written, so a table never needs twice its size.
class Bytes {
public:
    Bytes() = default;
    Bytes(Bytes&& other) noexcept : data_(std::exchange(other.data_, nullptr)), size_(std::exchange(other.size_, 0)) {}
    Bytes& operator=(Bytes&& other) noexcept {
        std::swap(data_, other.data_);
        std::swap(size_, other.size_);
        return *this;
    }
    ~Bytes() {
        if (data_ != nullptr) release();
    }

    /// Keeps the contents; new bytes are zero. Throws std::bad_alloc, and is then unchanged.
    void reserve(std::size_t size) {
        if (size > size_) grow(size);
    }

    [[nodiscard]] std::byte* data() const { return data_; }

private:
    void grow(std::size_t size);
    void release();

    std::byte* data_ = nullptr;
    std::size_t size_ = 0;
};

/// Bytes seen as an array that only grows: working space that is kept from tick to tick.
template <class T>
    requires std::is_trivially_copyable_v<T>
class Buffer {
public:
    /// Makes room for `count` items and returns the first.
    T* reserve(std::size_t count) {
        bytes_.reserve(count * sizeof(T));
        return data();
    }

    [[nodiscard]] T* data() const { return reinterpret_cast<T*>(bytes_.data()); }
    T& operator[](std::size_t index) const { return data()[index]; }

private:
    Bytes bytes_;
};

}  // namespace orrery
