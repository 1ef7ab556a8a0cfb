#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace orrery {

/// Bytes on their way from one rank to another. They are taken out in the order in which they were put in.
class Parcel {
public:
    void putBytes(std::span<const std::byte> some) { bytes.insert(bytes.end(), some.begin(), some.end()); }
    template <class T>
    void put(const T& value) {
        putBytes(std::as_bytes(std::span(&value, 1)));
    }

    /// Throws std::logic_error past the end.
    std::span<const std::byte> takeBytes(std::size_t size);
    void fill(std::span<std::byte> room);
    template <class T>
    T take() {
        T value;
        fill(std::as_writable_bytes(std::span(&value, 1)));
        return value;
    }
    [[nodiscard]] bool hasMore() const { return taken_ < bytes.size(); }

    std::vector<std::byte> bytes;

private:
    std::size_t taken_ = 0;
};

/// One for each rank.
using Parcels = std::vector<Parcel>;

/// Another rank has failed, and this is its message.
class PeerFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// A model does something that only one process can.
class CannotSpread : public std::invalid_argument {
public:
    using std::invalid_argument::invalid_argument;
};

/// The processes, or ranks, that one world is spread over. By default there is only this one, and no call costs
/// anything.
///
/// Every rank must make the calls that talk to the others, in the same order and from one thread. A rank that cannot
/// go on calls fail(); then each other's next such call throws PeerFailure, so that none is left waiting.
class Peers {
public:
    /// What carries the bytes.
    class Link {
    public:
        /// `onThisMachine` counts this rank too.
        Link(int rank, int count, int onThisMachine) : rank_(rank), count_(count), onThisMachine_(onThisMachine) {}
        Link(const Link&) = delete;
        Link& operator=(const Link&) = delete;
        virtual ~Link() = default;

    private:
        friend class Peers;

        /// Replaces each value by its wrapping sum over the ranks.
        virtual void sumEach(std::span<std::uint64_t> values) = 0;
        /// Gives each rank its parcel, and returns those that were meant for this one.
        virtual Parcels exchange(Parcels sent) = 0;

        int rank_;
        int count_;
        int onThisMachine_;
        std::optional<int> firstFailed_;
        std::string failure_;
    };

    /// The first Simulation that this thread makes while it lasts is spread over `peers`. So the code that builds a
    /// model needs to know nothing of them.
    class Invitation {
    public:
        explicit Invitation(Peers peers);
        Invitation(const Invitation&) = delete;
        Invitation& operator=(const Invitation&) = delete;
        ~Invitation();

        /// Nobody, if there is none or it has been accepted.
        [[nodiscard]] static Peers accept();
    };

    Peers() = default;
    /// The link must outlast all that is given these peers.
    explicit Peers(Link& link) : link_(link.count_ > 1 ? &link : nullptr) {}

    [[nodiscard]] bool several() const { return link_ != nullptr; }
    [[nodiscard]] int rank() const { return several() ? link_->rank_ : 0; }
    [[nodiscard]] int count() const { return several() ? link_->count_ : 1; }
    [[nodiscard]] int onThisMachine() const { return several() ? link_->onThisMachine_ : 1; }
    /// Whether this is the rank that writes what must be written once.
    [[nodiscard]] bool leads() const { return rank() == 0; }

    /// Throws CannotSpread if there are several, saying that `what` cannot be.
    void requireAlone(std::string_view what) const {
        if (several()) [[unlikely]]
            refuse(what);
    }

    // Calls that talk to the others

    /// Returns once all have come this far.
    void meet() const;

    /// Sums wrap around.
    void sumEach(std::span<std::uint64_t> values) const;
    [[nodiscard]] std::uint64_t sum(std::uint64_t value) const {
        if (several()) sumEach({&value, 1});
        return value;
    }
    [[nodiscard]] bool any(bool holds) const { return sum(holds ? 1 : 0) > 0; }

    /// Where a rank's things stand among all, if they are lined up by rank.
    struct Place {
        std::uint64_t before = 0;
        std::uint64_t total = 0;
    };
    [[nodiscard]] Place lineUp(std::uint64_t count) const;

    /// Each rank's value.
    template <class T>
        requires std::is_trivially_copyable_v<T>
    [[nodiscard]] std::vector<T> gather(const T& own) const {
        std::vector<T> all(count());
        gatherBytes(std::as_bytes(std::span(&own, 1)), std::as_writable_bytes(std::span(all)));
        return all;
    }

    /// Joins the ranks' values from the first to the last.
    template <class T, class Join>
    [[nodiscard]] T fold(T own, const Join& join) const {
        if (!several()) return own;
        const std::vector<T> all = gather(own);
        own = all.front();
        for (const T& other : std::span(all).subspan(1)) own = join(own, other);
        return own;
    }

    /// The text of the lowest rank that has any.
    [[nodiscard]] std::string firstText(std::string text) const;

    /// Empty, to be filled for exchange().
    [[nodiscard]] Parcels parcels() const { return Parcels(count()); }
    /// Gives each rank its parcel, this one included, and returns those that came.
    [[nodiscard]] Parcels exchange(Parcels sent) const;

    /// The same, and calls `take(parcel)` until all that came has been taken, from the lowest rank's on.
    template <class Take>
    void deliver(Parcels sent, const Take& take) const {
        for (Parcel& parcel : exchange(std::move(sent))) {
            while (parcel.hasMore()) take(parcel);
        }
    }

    /// All ranks' values, end to end.
    template <class T>
    [[nodiscard]] std::vector<T> gatherAll(std::span<const T> own) const {
        Parcel parcel;
        parcel.putBytes(std::as_bytes(own));
        std::vector<T> all;
        deliver(Parcels(count(), parcel), [&](Parcel& others) { all.push_back(others.take<T>()); });
        return all;
    }

    /// An even share of `size` things: the first, and the one past the last.
    [[nodiscard]] std::pair<std::uint64_t, std::uint64_t> shareOf(std::uint64_t size) const;

    /// Tells the others that this rank gives up, unless a failure is known already. Returns whether this is the lowest
    /// of the ranks that failed first, and so the one to report it.
    bool fail(std::string_view message) const;  // NOLINT(modernize-use-nodiscard)

private:
    void gatherBytes(std::span<const std::byte> own, std::span<std::byte> all) const;
    /// Opens every talk. It notes a failure of this rank or any other.
    void compareNotes(std::optional<std::string_view> ownFailure) const;
    [[noreturn]] static void refuse(std::string_view what);

    Link* link_ = nullptr;
};

}  // namespace orrery
