#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace orrery {

/// Notices a change in the bytes of an object, other than in the members that are left out. It costs nothing until it
/// is asked, and does not follow pointers.
class PlainMembers {
public:
    template <class T>
    [[nodiscard]] static std::span<const std::byte> bytesOf(const T& object) {
        return std::as_bytes(std::span(std::addressof(object), 1));
    }

    /// Remembers the object as it is now.
    void watch(std::span<const std::byte> object);
    /// Before or after watch(). A member that is not within the object is harmless.
    void leaveOut(std::span<const std::byte> member);

    /// Null if nothing has changed.
    [[nodiscard]] const std::byte* firstChange() const;
    [[nodiscard]] bool covers(const void* address) const { return offsetOf(address) < object_.size(); }
    /// From the object's start; huge for an address before it.
    [[nodiscard]] std::size_t offsetOf(const void* address) const;

private:
    std::span<const std::byte> object_;
    std::vector<std::byte> before_;
    std::vector<std::span<const std::byte>> leftOut_;
};

}  // namespace orrery
