#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <orrery/engine/column.h>
#include <orrery/engine/part.h>
#include <orrery/engine/row_index.h>
#include <orrery/engine/select.h>
#include <orrery/engine/workers.h>

namespace orrery {

enum class RowOrder : std::uint8_t {
    ById,  ///< Closing gaps keeps the order, at the price of moving every later row.
    Any,   ///< The last row fills a gap, and reorder() is allowed.
};

/// Both are kNoId for a founder, and the second for a child of one.
struct Parents {
    Id first = kNoId;
    Id second = kNoId;
};

/// Why a row was removed: one of its table's addCause().
enum class Cause : std::uint8_t { Unstated };

/// The rows ever removed for one cause.
struct Toll {
    std::string cause;
    std::uint64_t count = 0;
};

/// One value of each row that has a name of its own, such as a gene among many.
struct NamedValue {
    std::string name;
    Column<float> column;
    std::uint32_t index = 0;
    float min = 0;
    float max = 0;

    [[nodiscard]] float& of(Row row) const { return column.values(row)[index]; }
};

class Table;

/// Hears of births and deaths as they happen. It must not change the table.
class TableObserver {
public:
    virtual ~TableObserver() = default;

    /// `parents` is empty for founders. The new rows may not be filled yet.
    virtual void added(const Table& table, std::span<const Id> ids, std::span<const Parents> parents) = 0;
    /// The row is still whole.
    virtual void removing(const Table& table, Row row, Cause cause) = 0;
};

/// All the actors of one kind: a row each, and a dense column for each property. The first column is "id".
/// A removed row stays as a gap, with id 0, until commit().
class Table final : public Part {
public:
    static constexpr Row kMaxRows = Row{1} << 31;

    Table(std::string name, RowOrder order);

    /// Rows that exist get zeros. Throws std::invalid_argument if the name is taken.
    template <class T>
    Column<T> addColumn(std::string name, ColumnOptions options = {}) {
        return Column<T>(addColumn(std::move(name), valueTypeOf<T>(), std::move(options)));
    }
    const AnyColumn& addColumn(std::string name, ValueType type, ColumnOptions options);

    /// Throws std::invalid_argument unless there is such a column, of that type.
    template <class T>
    [[nodiscard]] Column<T> column(std::string_view name) const {
        return Column<T>(column(name, valueTypeOf<T>()));
    }
    [[nodiscard]] const AnyColumn& column(std::string_view name, ValueType type) const;
    [[nodiscard]] const AnyColumn* findColumn(std::string_view name) const;
    [[nodiscard]] std::span<const std::unique_ptr<AnyColumn>> columns() const { return columns_; }

    /// A run records its mean and deviation, and lineages and exports show it by name. Throws std::invalid_argument if
    /// a column or another value has the name.
    void nameValue(NamedValue value);
    [[nodiscard]] std::span<const NamedValue> namedValues() const { return namedValues_; }

    /// A run records the deaths of each cause, as TABLE.deaths.CAUSE. Throws std::invalid_argument if it is there
    /// already, and past 255 causes.
    Cause addCause(std::string cause);
    /// In the order of addCause(), whose first result is Cause{1}.
    [[nodiscard]] std::span<const Toll> tolls() const { return tolls_; }

    /// One at a time; null for none.
    void setObserver(TableObserver* observer) { observer_ = observer; }
    [[nodiscard]] bool isObserved() const { return observer_ != nullptr; }

    /// Rows in use, gaps included.
    [[nodiscard]] Row rows() const { return rows_; }
    /// The living.
    [[nodiscard]] Row count() const { return rows_ - gapCount_; }
    /// The same on all ranks together; each must ask.
    [[nodiscard]] std::uint64_t countAll() const { return peers().sum(count()); }
    [[nodiscard]] std::span<const Id> ids() const { return {ids_.data(), rows_}; }
    [[nodiscard]] bool alive(Row row) const { return ids_[row] != kNoId; }

    /// Rows ever added and ever removed: a run records their differences as births and deaths. Like count() and
    /// tolls(), they are this rank's term of a wrapping sum.
    [[nodiscard]] std::uint64_t added() const { return added_; }
    [[nodiscard]] std::uint64_t removed() const { return added_ - count(); }

    /// Appends a row of zeros for an id fresh from the simulation. Throws std::length_error past kMaxRows.
    /// The parents are for the lineage; they may be of any table, and must have been alive in this tick.
    Row add(Id id, Parents parents = {}) {
        const Row row = append(id);
        if (observer_ != nullptr) [[unlikely]]
            tellAdded(id, parents);
        if (row >= everUsed_) return row;
        for (const auto& column : columns().subspan(1)) column->zeroRow(row);
        return row;
    }

    /// Appends a row for each id and returns the first. Only the ids are set: the caller, or its workers, must write
    /// every other column. `parents` has an entry for each id, or none; it is read only if isObserved().
    Row addUnset(std::span<const Id> ids, std::span<const Parents> parents = {});

    /// Appends a copy of `row`, accounts included, for an id fresh from the simulation. It is that row's child.
    Row addCopy(Id id, Row row) {
        const Row copy = append(id);
        for (const auto& column : columns().subspan(1)) column->copyRow(row, copy);
        if (observer_ != nullptr) [[unlikely]]
            tellCopied(id, row);
        return copy;
    }

    /// The same for several, with consecutive ids. Returns the first copy.
    Row addCopies(Id firstId, std::span<const Row> rows);

    /// How many rows can be added before the columns move.
    [[nodiscard]] Row room() const { return capacity_ - rows_; }

    /// Tells whoever keeps the columns' addresses that they have changed. It replaces the last such function.
    void onGrowth(std::function<void()> notice) { onGrowth_ = std::move(notice); }

    /// Makes room for `count` more rows, so that adding them moves no column.
    void makeRoom(std::size_t count) {
        if (count > room()) [[unlikely]]
            grow(rows_ + count);
    }

    /// Takes effect at once; a row already removed is left alone. Empty its accounts first.
    void remove(Row row, Cause cause = Cause::Unstated) {
        if (!alive(row)) return;
        if (cause != Cause::Unstated) ++tolls_.at(static_cast<std::size_t>(cause) - 1).count;
        if (observer_ != nullptr) [[unlikely]]
            tellRemoving(row, cause);
        if (index_) index_->erase(ids_[row]);
        gaps_[gapCount_++] = row;
        ids_[row] = kNoId;
    }

    /// The same by id, with one look-up. False unless it lives here.
    bool removeId(Id id) {
        if (!index_) [[unlikely]]
            buildIndex();
        const Row row = index_->erase(id);
        if (row == kNoRow) return false;
        if (observer_ != nullptr) [[unlikely]]
            tellRemoving(row, Cause::Unstated);
        gaps_[gapCount_++] = row;
        ids_[row] = kNoId;
        return true;
    }

    /// Like `if (condition) remove(row)` for a living row, with no branch to mispredict unless ids are looked up.
    void removeIf(bool condition, Row row) {
        if (index_ || observer_ != nullptr) {
            if (condition) remove(row);
            return;
        }
        // Past the capacity lies a spare id, so a row that stays is not even fetched.
        ids_[select(condition, row, capacity_)] = kNoId;
        gaps_[gapCount_] = row;
        gapCount_ += static_cast<Row>(condition);
    }

    /// Where unpack() puts a row.
    enum class Seat : std::uint8_t { Last, AnyFree };

    /// A row travels to another rank by these three. It is neither a death nor a birth, and no observer hears of it.
    void pack(Row row, Parcel& parcel) const;
    void dismiss(Row row);
    /// A table in order of id then needs sortById().
    Row unpack(Parcel& parcel, Seat seat);

    /// Bytes that belong to each row without being a column, and travel with it.
    struct Luggage {
        Bytes* bytes;
        std::size_t rowBytes;
    };
    /// The rank that a row belongs on.
    using Homes = std::function<int(Row)>;
    /// Sends these rows home and takes in what the other ranks send, which may leave gaps. Each rank must call it.
    void send(std::vector<Row> leaving, const Homes& homeOf, std::span<const Luggage> luggage = {});

    /// While it echoes, it repeats births and deaths that another rank counts and tells its observer of.
    void setEchoing(bool echoes) { counts_ = echoes ? 0 : 1; }

    /// Closes the gaps, and puts the rows in order of id. It is quick if only some at the end are not.
    void sortById(const Workers& workers);

    /// Closes the gaps.
    void commit(const Workers& workers);

    /// Row `i` becomes what row `order[i]` was. There must be no gaps; `order` is used up.
    void reorder(std::span<Row> order, const Workers& workers);

    /// kNoRow unless `id` lives here. The first call builds the index, so make it before workers do.
    [[nodiscard]] Row find(Id id) const {
        if (!index_) [[unlikely]]
            buildIndex();
        return index_->find(id);
    }

    /// The memory that find() needs. It follows the living.
    [[nodiscard]] std::size_t indexBytes() const { return index_ ? index_->bytes() : 0; }

    /// The rows of the living, oldest first.
    [[nodiscard]] std::vector<Row> rowsById() const;

    /// Of one of a column's values over the living, the same in any row order. A sum of integers wraps around.
    [[nodiscard]] Number sum(const AnyColumn& column, std::uint32_t index = 0) const;
    /// Likewise, of its first value; 0 for an empty table.
    [[nodiscard]] double mean(const AnyColumn& column) const;

    struct Moments {
        double mean = 0;
        double deviation = 0;  ///< Of the living themselves, not of a sample.
    };
    /// Likewise, in one pass.
    [[nodiscard]] Moments moments(const NamedValue& value) const;

    [[nodiscard]] std::uint64_t digest() const override;
    [[nodiscard]] Energy energyHeld() const override;
    void save(Archive& archive) const override;
    /// The columns must be the ones that were saved, in any order. Named values are brought within their bounds.
    void load(const Archive& archive) override;

private:
    Row append(Id id) {
        makeRoom(1);
        if (index_) index(id, rows_);
        ids_[rows_] = id;
        added_ += counts_;
        return rows_++;
    }

    /// Before the row is counted.
    void index(Id id, Row row) {
        if (index_->outgrown()) [[unlikely]]
            buildIndex();
        index_->insert(id, row);
    }

    [[nodiscard]] std::span<Row> gaps() const { return {gaps_.data(), gapCount_}; }
    [[gnu::cold]] void tellAdded(Id id, Parents parents);
    [[gnu::cold]] void tellCopied(Id id, Row original);
    void tellRemoving(Row row, Cause cause);
    void grow(std::size_t needed);
    Row enrol(std::size_t count);
    [[gnu::cold]] void buildIndex() const;
    void reindex(Row row);
    void closeGapsInOrder();
    void fillGapsFromEnd(const Workers& workers);

    std::vector<std::unique_ptr<AnyColumn>> columns_;
    Column<Id> ids_;
    RowOrder order_;
    Row rows_ = 0;
    Row capacity_ = 0;
    Row everUsed_ = 0;  ///< No commit has touched the rows from here on, so past the last they are still zero.
    std::uint64_t added_ = 0;
    std::uint64_t counts_ = 1;  ///< What a birth counts for.
    Row gapCount_ = 0;
    Buffer<Row> gaps_;  ///< Has room for one more than the capacity.
    std::vector<Row> fillers_;
    Buffer<std::uint8_t> livingBits_;
    std::function<void()> onGrowth_;
    mutable std::optional<RowIndex> index_;
    TableObserver* observer_ = nullptr;
    Buffer<Id> departed_;  ///< While observed: the id that each gap had, since a gap can still be copied.
    std::vector<NamedValue> namedValues_;
    std::vector<Toll> tolls_;
};

}  // namespace orrery
