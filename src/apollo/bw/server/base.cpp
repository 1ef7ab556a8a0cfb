#include <apollo/bw/base.h>

#include <fmt/core.h>

#include "apollo/bw/server/realm.h"

namespace apollo::bw {

Mailbox Base::cell() const { return cellState_ == CellState::Absent ? Mailbox() : mailbox().cell(); }

Value& Base::cellData() {
    if (cellState_ != CellState::Absent) {
        throw GameError(Fault::State, fmt::format("{} {} has a cell part", typeName(), id()));
    }
    markUnsaved();
    return cellData_;
}

void Base::createCellEntity(const Mailbox& nearby) { realm().lives.askForCell(*this, nearby.id(), false); }

void Base::createInNewSpace() { realm().lives.askForCell(*this, INVALID_ENTITY_ID, true); }

void Base::destroyCellEntity() { realm().lives.askToDestroyCell(*this); }

void Base::destroy(DestroyOptions options) {
    if (cellState_ != CellState::Absent) {
        throw GameError(Fault::State, fmt::format("{} {} still has a cell part: call destroyCellEntity(), and destroy "
                                                  "it in onLoseCell()",
                                                  typeName(), id()));
    }
    ending_ = options;
    destroy();
}

void Base::writeToDB(WriteHandler done, std::optional<bool> autoLoad) {
    realm().persistence.write(*this, std::move(done), autoLoad);
}

bool Base::registerGlobally(const Value& key) { return realm().lives.registerGlobally(*this, key); }

bool Base::deregisterGlobally(const Value& key) { return realm().lives.deregisterGlobally(*this, key); }

void Proxy::giveClientTo(Proxy* other) { realm().players.handOver(*this, other); }

}  // namespace apollo::bw
