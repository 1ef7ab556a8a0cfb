// How a row goes from one rank's part of a table to another's.

#include <orrery/engine/table.h>

namespace orrery {

void Table::pack(Row row, Parcel& parcel) const {
    for (const auto& column : columns_) parcel.putBytes({column->bytes(row), column->rowBytes()});
}

void Table::dismiss(Row row) {
    if (index_) index_->erase(ids_[row]);
    gaps_[gapCount_++] = row;
    ids_[row] = kNoId;
}

Row Table::unpack(Parcel& parcel, Seat seat) {
    const auto id = parcel.take<Id>();
    Row row = 0;
    if (seat == Seat::AnyFree && order_ == RowOrder::Any && gapCount_ > 0) {
        row = gaps_[--gapCount_];
        if (index_) index(id, row);
        ids_[row] = id;
    } else {
        row = append(id);
        added_ -= counts_;
    }
    for (const auto& column : columns().subspan(1)) parcel.fill({column->bytes(row), column->rowBytes()});
    return row;
}

void Table::send(std::vector<Row> leaving, const Homes& homeOf, std::span<const Luggage> luggage) {
    // When most rows leave, as after loading, they go in rounds, and those that come take their seats.
    constexpr std::size_t kBytesARound = std::size_t{8} << 20;
    const auto luggageOf = [](const Luggage& item, Row row) {
        item.bytes->reserve((row + std::size_t{1}) * item.rowBytes);
        return std::span(item.bytes->data() + (row * item.rowBytes), item.rowBytes);
    };
    while (peers().any(!leaving.empty())) {
        Parcels parcels = peers().parcels();
        for (std::size_t bytes = 0; !leaving.empty() && bytes < kBytesARound; leaving.pop_back()) {
            const Row row = leaving.back();
            Parcel& parcel = parcels[homeOf(row)];
            const std::size_t before = parcel.bytes.size();
            pack(row, parcel);
            for (const Luggage& item : luggage) parcel.putBytes(luggageOf(item, row));
            dismiss(row);
            bytes += parcel.bytes.size() - before;
        }
        peers().deliver(std::move(parcels), [&](Parcel& parcel) {
            const Row row = unpack(parcel, Seat::AnyFree);
            for (const Luggage& item : luggage) parcel.fill(luggageOf(item, row));
        });
    }
}

}  // namespace orrery
