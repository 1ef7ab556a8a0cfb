#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <orrery/engine/block_pool.h>
#include <orrery/engine/id_hash.h>
#include <orrery/engine/types.h>

namespace orrery {

/// A map from Id to T whose memory follows the living. Recent ids lie in pages indexed by id. When the pages are on
/// the whole under an eighth full, the oldest sparse ones move their survivors to a hash table; so do pages that fall
/// too far behind the newest id. Fastest when ids arrive in order.
template <class T>
class IdMap {
public:
    IdMap() = default;
    IdMap(IdMap&& other) noexcept { swap(other); }
    IdMap& operator=(IdMap&& other) noexcept {
        IdMap(std::move(other)).swap(*this);
        return *this;
    }
    ~IdMap() {
        for (Page& page : pages_) {
            if (page.slots == nullptr) continue;
            page.forEachSlot([&](std::size_t slot) { std::destroy_at(page.slots + slot); });
            pool_.give(page.slots);
        }
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    /// The memory held, apart from what the values own.
    [[nodiscard]] std::size_t bytes() const {
        return (pages_.capacity() * sizeof(Page)) + pool_.bytes() + survivors_.bytes();
    }

    /// Cheaper than find(): it seldom reads more than one bit.
    [[nodiscard]] bool contains(Id id) const {
        return isRecent(id) ? pages_[numberOf(id)].has(id) : survivors_.find(id) != nullptr;
    }

    /// Null if absent. Valid until the next insert or erase.
    [[nodiscard]] const T* find(Id id) const {
        if (isRecent(id)) {
            const Page& page = pages_[numberOf(id)];
            if (!page.has(id)) return nullptr;
            if (page.slots != nullptr) return page.slots + (id % kPageSize);
        }
        return survivors_.find(id);
    }
    [[nodiscard]] T* find(Id id) { return const_cast<T*>(std::as_const(*this).find(id)); }

    /// Starts to load what find(id) will point to. GCC drops a call that does no more, unless it is inlined first.
    [[gnu::always_inline]] void prefetch(Id id) const {
        if (isRecent(id) && pages_[numberOf(id)].slots != nullptr) {
            __builtin_prefetch(pages_[numberOf(id)].slots + (id % kPageSize));
        } else {
            survivors_.prefetch(id);
        }
    }

    /// `id` must be absent, and not kNoId.
    void insert(Id id, T value) { emplace(id, std::move(value)); }

    /// Like insert(), but builds the value in its place.
    template <class... Args>
    T& emplace(Id id, Args&&... args) {
        if ((isRecent(id) && pages_[numberOf(id)].slots != nullptr) || tryToOpen(id)) {
            Page& page = pages_[numberOf(id)];
            T* value = std::construct_at(page.slots + (id % kPageSize), std::forward<Args>(args)...);
            page.flip(id);
            ++size_;
            return *value;
        }
        return addSurvivor(id, T(std::forward<Args>(args)...));
    }

    /// Returns what was stored, or `T{}`.
    T erase(Id id) {
        T* stored = find(id);
        return stored == nullptr ? T{} : extract(id, *stored);
    }

    /// Like erase(), for an id that has just been found.
    T extract(Id id, T& stored) {
        T value = std::move(stored);
        remove(id, stored);
        return value;
    }

    /// Like extract(), without reading the value.
    void remove(Id id, T& stored) {
        if (isRecent(id) && pages_[numberOf(id)].slots != nullptr) {
            Page& page = pages_[numberOf(id)];
            std::destroy_at(&stored);
            if (page.flip(id) == 0 && &page != &pages_.back()) closeIfEmpty(page);
        } else {
            removeSurvivor(id);
        }
        if (--size_ < leastSize_) tidy();
    }

    /// Calls `visit(id, value)` in no particular order. It must not insert or erase.
    template <class Visit>
    void forEach(Visit visit) const {
        survivors_.forEach([&](Id id, const T& value) { visit(id, value); });
        for (const Page& page : pages_) {
            if (page.slots == nullptr) continue;
            page.forEachSlot([&](std::size_t slot) { visit(firstIdOf(page) + slot, std::as_const(page.slots[slot])); });
        }
    }

private:
    static constexpr std::size_t kPageSize = 256;
    /// A small map is not worth tidying: it may have this many open pages, and this many in its directory, to spare.
    static constexpr std::size_t kSparePages = 16;
    static constexpr std::size_t kSpareDirectory = 256;

    struct Page {
        T* slots = nullptr;  ///< Null when closed. Only the slots of present ids hold an object.
        std::array<std::uint64_t, kPageSize / 64> present{};  ///< Kept for a closed page too.

        [[nodiscard]] bool has(Id id) const { return ((present[id % kPageSize / 64] >> (id % 64)) & 1) != 0; }
        /// Returns the word that holds the bit.
        std::uint64_t flip(Id id) { return present[id % kPageSize / 64] ^= std::uint64_t{1} << (id % 64); }

        [[nodiscard]] std::size_t count() const {
            std::size_t count = 0;
            for (const std::uint64_t word : present) count += word == 0 ? 0 : std::popcount(word);
            return count;
        }

        template <class Visit>
        [[gnu::always_inline]] void forEachSlot(Visit visit) const {
            for (std::size_t word = 0; word < present.size(); ++word) {
                for (auto bits = present[word]; bits != 0; bits &= bits - 1)
                    visit((word * 64) + std::countr_zero(bits));
            }
        }
    };

    using Directory = std::vector<Page, SystemAllocator<Page>>;

    /// Wraps around to a huge number for an id before the first page.
    [[nodiscard]] std::size_t numberOf(Id id) const { return (id / kPageSize) - firstPage_; }
    [[nodiscard]] bool isRecent(Id id) const { return numberOf(id) < pageCount_; }
    [[nodiscard]] Id firstIdOf(const Page& page) const { return (firstPage_ + (&page - pages_.data())) * kPageSize; }
    [[nodiscard]] std::size_t longestDirectory() const { return (size_ / 4) + kSpareDirectory; }

    [[gnu::noinline]] T& addSurvivor(Id id, T value) {
        survivors_.insert(id, std::move(value));
        if (isRecent(id)) pages_[numberOf(id)].flip(id);
        ++size_;
        return *survivors_.find(id);
    }

    [[gnu::noinline]] void removeSurvivor(Id id) {
        if (isRecent(id)) pages_[numberOf(id)].flip(id);
        survivors_.erase(id);
    }

    /// False if `id` belongs with the survivors.
    [[gnu::noinline]] bool tryToOpen(Id id) {
        if (id / kPageSize < firstPage_) return false;
        if (!isRecent(id)) {
            if (!pages_.empty()) closeIfEmpty(pages_.back());
            if (numberOf(id) >= longestDirectory()) shortenDirectory(numberOf(id) + 1);
            pages_.resize(numberOf(id) + 1);
            pageCount_ = pages_.size();
        }
        if (pages_[numberOf(id)].count() != 0) return false;
        closeSparsePages();
        pages_[numberOf(id)].slots = static_cast<T*>(pool_.take());
        setLeastSize();
        return true;
    }

    [[gnu::noinline]] void tidy() {
        if (pageCount_ > longestDirectory()) shortenDirectory(pageCount_);
        closeSparsePages();
        gatherPages();
        setLeastSize();
    }

    void setLeastSize() {
        const std::size_t forPages = pool_.taken() > kSparePages ? (pool_.taken() - kSparePages) * kPageSize / 8 : 0;
        const std::size_t forDirectory = pageCount_ > kSpareDirectory ? (pageCount_ - kSpareDirectory) * 4 : 0;
        leastSize_ = forPages > forDirectory ? forPages : forDirectory;
    }

    /// Drops the oldest pages, so that a directory of `length` pages becomes half the longest allowed.
    void shortenDirectory(std::size_t length) {
        const std::size_t dropped = length - (longestDirectory() / 2);
        const std::size_t existing = dropped < pageCount_ ? dropped : pageCount_;
        for (std::size_t number = 0; number < existing; ++number) close(pages_[number]);
        pages_ = Directory(pages_.begin() + existing, pages_.end());
        pageCount_ = pages_.size();
        firstPage_ += dropped;
    }

    /// Brings pages that are under an eighth full on the whole up to a sixth.
    void closeSparsePages() {
        if (pool_.taken() <= (8 * size_ / kPageSize) + kSparePages) return;
        for (std::size_t number = 0; number + 1 < pageCount_ && pool_.taken() > 6 * size_ / kPageSize; ++number) {
            if (Page& page = pages_[number]; page.slots != nullptr && 6 * page.count() < kPageSize) close(page);
        }
    }

    [[gnu::noinline]] void closeIfEmpty(Page& page) {
        if (page.count() != 0) return;
        close(page);
        gatherPages();
    }

    void gatherPages() {
        if (!pool_.isScattered()) return;
        for (Page& page : pages_) {
            if (page.slots == nullptr) continue;
            T* old = std::exchange(page.slots, static_cast<T*>(pool_.take()));
            page.forEachSlot([&](std::size_t slot) {
                std::construct_at(page.slots + slot, std::move(old[slot]));
                std::destroy_at(old + slot);
            });
            pool_.give(old);
        }
    }

    void close(Page& page) {
        if (page.slots == nullptr) return;
        survivors_.expect(page.count());
        page.forEachSlot([&](std::size_t slot) __attribute__((always_inline)) {
            __builtin_prefetch(page.slots + slot);
            survivors_.prefetch(firstIdOf(page) + slot);
        });
        page.forEachSlot([&](std::size_t slot) {
            survivors_.insert(firstIdOf(page) + slot, std::move(page.slots[slot]));
            std::destroy_at(page.slots + slot);
        });
        pool_.give(std::exchange(page.slots, nullptr));
    }

    void swap(IdMap& other) noexcept {
        pages_.swap(other.pages_);
        std::swap(firstPage_, other.firstPage_);
        std::swap(pageCount_, other.pageCount_);
        std::swap(size_, other.size_);
        std::swap(leastSize_, other.leastSize_);
        survivors_.swap(other.survivors_);
        pool_.swap(other.pool_);
    }

    Directory pages_;
    std::uint64_t firstPage_ = 0;
    std::size_t pageCount_ = 0;  ///< pages_.size(), without its division.
    std::size_t size_ = 0;
    std::size_t leastSize_ = 0;  ///< Below this size, the pages or their directory may be too large.
    IdHash<T> survivors_;
    BlockPool pool_{kPageSize * sizeof(T)};
};

}  // namespace orrery
