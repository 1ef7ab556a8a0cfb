#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

namespace orrery {

/// Names one timer of one simulation: it counts up from 1, is never reused, and 0 names none.
using TimerId = std::uint64_t;
inline constexpr TimerId kNoTimer = 0;

/// A function object as a timer holds it: itself if it is small and plain, or else its address on the heap.
struct alignas(void*) StoredClosure {
    /// Meaningless for a closure that is not on the heap.
    [[nodiscard]] const void* heapAddress() const { return std::bit_cast<std::array<const void*, 2>>(bytes)[0]; }

    std::array<std::byte, 2 * sizeof(void*)> bytes;
};

/// What all closures of one C++ type share.
struct ClosureType {
    void (*call)(StoredClosure& closure, TimerId id, std::int32_t argument);
    void (*destroy)(StoredClosure& closure);  ///< Null for one that is not on the heap.
};

/// Any function object on its way into a timer. `Args` are none, or the timer's id and argument. Unlike a
/// std::function, what it stores can be moved as bytes, which halves a pending timer and spares calls at each step.
template <class... Args>
class TimerAction {
public:
    TimerAction() = default;
    TimerAction(std::nullptr_t) {}

    /// A null pointer or an empty std::function gives an empty action.
    template <class Given, class Function = std::decay_t<Given>>
        requires(!std::same_as<Function, TimerAction> && std::invocable<Function&, Args...>)
    TimerAction(Given&& function) {  // NOLINT(bugprone-forwarding-reference-overload): it is constrained.
        if constexpr (std::is_constructible_v<Function, std::nullptr_t> && std::is_constructible_v<bool, Function>) {
            if (const std::conditional_t<std::is_pointer_v<Function>, Function, const Function&> given = function;
                !given)
                return;
        }
        if constexpr (kIsInline<Function>) {
            ::new (&closure_) Function(std::forward<Given>(function));
        } else {
            ::new (&closure_) Function*(new Function(std::forward<Given>(function)));
        }
        type_ = &kTypeOf<Function>;
    }

    TimerAction(TimerAction&& other) noexcept : closure_(other.closure_), type_(std::exchange(other.type_, nullptr)) {}
    TimerAction& operator=(TimerAction&&) = delete;
    ~TimerAction() {
        if (type_ != nullptr && type_->destroy != nullptr) type_->destroy(closure_);
    }

    explicit operator bool() const { return type_ != nullptr; }

private:
    friend class Timers;

    template <class Function>
    static constexpr bool kIsInline =
        std::is_trivially_copyable_v<Function> && sizeof(Function) <= sizeof(StoredClosure) &&
        alignof(Function) <= alignof(StoredClosure);

    template <class Function>
    static Function& functionIn(StoredClosure& closure) {
        if constexpr (kIsInline<Function>) {
            return *std::launder(reinterpret_cast<Function*>(&closure));
        } else {
            return **std::launder(reinterpret_cast<Function**>(&closure));
        }
    }

    template <class Function>
    static void call(StoredClosure& closure, [[maybe_unused]] TimerId id, [[maybe_unused]] std::int32_t argument) {
        if constexpr (sizeof...(Args) == 0) {
            static_cast<void>(functionIn<Function>(closure)());
        } else {
            static_cast<void>(functionIn<Function>(closure)(id, argument));
        }
    }

    template <class Function>
    static void destroy(StoredClosure& closure) {
        std::default_delete<Function>()(std::addressof(functionIn<Function>(closure)));
    }

    template <class Function>
    static constexpr ClosureType kTypeOf{call<Function>, kIsInline<Function> ? nullptr : destroy<Function>};

    StoredClosure closure_{};
    const ClosureType* type_ = nullptr;
};

}  // namespace orrery
