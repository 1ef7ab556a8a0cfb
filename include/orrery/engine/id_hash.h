#pragma once

#include <bit>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <orrery/engine/block_pool.h>
#include <orrery/engine/hash.h>
#include <orrery/engine/types.h>

namespace orrery {

/// Where an IdMap keeps its scattered ids: a linearly probed table, between a sixteenth and a half full.
template <class T>
class IdHash {
public:
    IdHash() = default;
    IdHash(const IdHash&) = delete;
    IdHash& operator=(const IdHash&) = delete;
    ~IdHash() {
        if (!std::is_trivially_destructible_v<T>) forEach([](Id, T& value) { std::destroy_at(&value); });
        giveSystemBytes(slots_, bytes());
    }

    void swap(IdHash& other) noexcept {
        std::swap(slots_, other.slots_);
        std::swap(capacity_, other.capacity_);
        std::swap(size_, other.size_);
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t bytes() const { return capacity_ * sizeof(Slot); }

    [[nodiscard]] T* find(Id id) const {
        if (size_ == 0) return nullptr;
        Slot& slot = slots_[placeOf(id)];
        return slot.id == kNoId ? nullptr : &slot.value;
    }

    [[gnu::always_inline]] void prefetch(Id id) const {
        if (size_ == 0) return;
        const Slot* slot = slots_ + homeOf(id);
        __builtin_prefetch(slot);
        __builtin_prefetch(&slot[1].id);
    }

    /// Makes room, so that `count` more inserts cannot fail.
    void expect(std::size_t count) {
        if (2 * (size_ + count) > capacity_) resize(size_ + count);
    }

    /// `id` must be absent.
    void insert(Id id, T&& value) {
        expect(1);
        Slot& slot = slots_[placeOf(id)];
        std::construct_at(&slot.value, std::move(value));
        slot.id = id;
        ++size_;
    }

    /// `id` must be present.
    void erase(Id id) {
        std::size_t gap = placeOf(id);
        std::destroy_at(&slots_[gap].value);
        // Later members of the run move back, so that no search stops short of them.
        for (std::size_t next = wrap(gap + 1); slots_[next].id != kNoId; next = wrap(next + 1)) {
            Slot& slot = slots_[next];
            if (wrap(next - homeOf(slot.id)) < wrap(next - gap)) continue;
            slots_[gap].id = slot.id;
            std::construct_at(&slots_[gap].value, std::move(slot.value));
            std::destroy_at(&slot.value);
            gap = next;
        }
        slots_[gap].id = kNoId;
        if (16 * --size_ < capacity_ && capacity_ > kLeastCapacity) resize(size_ + (size_ / 2));
    }

    /// Calls `visit(id, value)` in no particular order.
    template <class Visit>
    void forEach(Visit visit) const {
        for (std::size_t place = 0; place < capacity_; ++place) {
            if (Slot& slot = slots_[place]; slot.id != kNoId) visit(slot.id, slot.value);
        }
    }

private:
    static constexpr std::size_t kLeastCapacity = 16;

    /// `value` exists only while `id` is set.
    struct Slot {
        Id id;
        T value;
    };

    [[nodiscard]] std::size_t wrap(std::size_t place) const { return place & (capacity_ - 1); }
    [[nodiscard]] std::size_t homeOf(Id id) const { return mix(id) >> (64 - std::countr_zero(capacity_)); }

    /// Where `id` is, or would go.
    [[nodiscard]] std::size_t placeOf(Id id) const {
        std::size_t place = homeOf(id);
        while (slots_[place].id != id && slots_[place].id != kNoId) place = wrap(place + 1);
        return place;
    }

    [[gnu::noinline]] void resize(std::size_t count) {
        const std::size_t capacity = 2 * count < kLeastCapacity ? kLeastCapacity : std::bit_ceil(2 * count);
        IdHash resized;
        resized.slots_ = SystemAllocator<Slot>::allocate(capacity);
        resized.capacity_ = capacity;
        forEach([&](Id id, T& value) { resized.insert(id, std::move(value)); });
        swap(resized);
    }

    Slot* slots_ = nullptr;
    std::size_t capacity_ = 0;
    std::size_t size_ = 0;
};

}  // namespace orrery
