#pragma once

#include <atomic>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace april {

/// An object that deletes itself when its last reference is dropped. `new` gives its caller the first.
class Counted {
public:
    Counted(const Counted&) = delete;
    Counted& operator=(const Counted&) = delete;

    void incRef() const { references_.fetch_add(1, std::memory_order_relaxed); }
    void decRef() const;
    [[nodiscard]] std::uint32_t refCount() const { return references_.load(std::memory_order_relaxed); }

protected:
    Counted() = default;
    virtual ~Counted() = default;

private:
    mutable std::atomic<std::uint32_t> references_ = 1;
};

/// Holds one reference. It converts to a plain pointer, which April's calls take.
template <class T>
class Ref {
public:
    Ref() = default;
    Ref(std::nullptr_t) {}

    /// Takes a reference of its own: for what a getter lends. For what a `create` call returns, see adopt().
    explicit Ref(T* object) : object_(object) {
        if (object_ != nullptr) object_->incRef();
    }

    Ref(const Ref& other) : Ref(other.object_) {}
    Ref(Ref&& other) noexcept : object_(other.release()) {}
    template <std::derived_from<T> Derived>
    Ref(Ref<Derived> other) : object_(other.release()) {}

    Ref& operator=(Ref other) noexcept {
        std::swap(object_, other.object_);
        return *this;
    }

    ~Ref() {
        if (object_ != nullptr) object_->decRef();
    }

    [[nodiscard]] T* get() const { return object_; }
    operator T*() const { return object_; }
    T* operator->() const { return object_; }
    T& operator*() const { return *object_; }

    /// Hands the reference to the caller.
    [[nodiscard]] T* release() { return std::exchange(object_, nullptr); }

private:
    template <class Other>
    friend Ref<Other> adopt(Other* object);

    T* object_ = nullptr;
};

/// Takes over the reference that `new` or a `create` call gave.
template <class T>
Ref<T> adopt(T* object) {
    Ref<T> ref;
    ref.object_ = object;
    return ref;
}

template <class T, class... Args>
Ref<T> make(Args&&... args) {
    return adopt(new T(std::forward<Args>(args)...));
}

}  // namespace april
