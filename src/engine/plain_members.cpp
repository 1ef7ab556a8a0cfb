#include <orrery/engine/plain_members.h>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace orrery {

void PlainMembers::watch(std::span<const std::byte> object) {
    object_ = object;
    before_.assign(object.begin(), object.end());
}

void PlainMembers::leaveOut(std::span<const std::byte> member) {
    constexpr std::size_t kUsualMembers = 32;
    leftOut_.reserve(kUsualMembers);
    leftOut_.push_back(member);
}

std::size_t PlainMembers::offsetOf(const void* address) const {
    return std::bit_cast<std::uintptr_t>(address) - std::bit_cast<std::uintptr_t>(object_.data());
}

const std::byte* PlainMembers::firstChange() const {
    std::vector<std::byte> expected = before_;
    for (const auto member : leftOut_) {
        if (!covers(member.data())) continue;
        const std::span place = std::span(expected).subspan(offsetOf(member.data()));
        std::ranges::copy(member.first(std::min(member.size(), place.size())), place.begin());
    }
    const auto change = std::ranges::mismatch(object_, expected).in1;
    return change == object_.end() ? nullptr : &*change;
}

}  // namespace orrery
