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
        --added_;
    }
    for (const auto& column : columns().subspan(1)) parcel.fill({column->bytes(row), column->rowBytes()});
    return row;
}

}  // namespace orrery
