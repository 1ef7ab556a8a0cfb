#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace orrery {

/// The threads of one simulation.
class Workers {
public:
    static constexpr int kMaxThreads = 1024;

    /// How many threads this process may keep busy, by its CPU affinity and cgroup limit.
    [[nodiscard]] static int available();

    /// 0 means available(). No thread starts until there is work for it.
    explicit Workers(int threads = 0);
    Workers(Workers&&) noexcept;
    Workers& operator=(Workers&&) noexcept;
    ~Workers();

    [[nodiscard]] int count() const { return count_; }

    /// Calls `body(begin, end, worker)` for ranges that cover 0..size once. Every range starts at a multiple of
    /// `grain`, which should be some tens of microseconds of work; under two grains all runs on the calling thread.
    /// `worker` is below count(), and no two running calls share one. Rethrows what a call threw.
    template <class Body>
    void parallelFor(std::size_t size, std::size_t grain, const Body& body) const {
        if (size == 0) return;
        if (count_ == 1 || size < 2 * grain) {
            body(std::size_t{0}, size, 0);
            return;
        }
        const auto grains = [&](std::size_t first, std::size_t last, int worker) {
            body(first * grain, std::min(last * grain, size), worker);
        };
        spread((size + grain - 1) / grain, std::cref(grains));
    }

private:
    using Task = std::function<void(std::size_t, std::size_t, int)>;
    struct Pool;

    void spread(std::size_t size, const Task& task) const;

    int count_;
    mutable std::unique_ptr<Pool> pool_;
};

/// One T for each worker, kept apart so that they share no cache line.
template <class T>
class PerWorker {
public:
    /// Call before a parallelFor. Keeps the values there are, and so their allocations.
    void fit(const Workers& workers) {
        slots_.resize(std::max(slots_.size(), static_cast<std::size_t>(workers.count())));
    }

    T& operator[](int worker) { return slots_[static_cast<std::size_t>(worker)].value; }

    template <class Visit>
    void forEach(const Visit& visit) {
        for (Slot& slot : slots_) visit(slot.value);
    }

    template <class Visit>
    void forEach(const Visit& visit) const {
        for (const Slot& slot : slots_) visit(slot.value);
    }

private:
    struct alignas(128) Slot {
        T value{};
    };
    std::vector<Slot> slots_;
};

}  // namespace orrery
