#include "scenario/restocking.h"

#include <orrery/engine/archive.h>

namespace orrery {

void RestockingDirector::keepAtLeast(const std::string& name, april::ID kind, std::uint64_t least) {
    Simulation& simulation = world()->simulation();
    // The measure keeps this director, since a user may give the world another.
    const auto added = [self = april::Ref<RestockingDirector>(this), at = stocks_.size()] {
        return Number(self->stocks_[at].added);
    };
    stocks_.push_back({simulation.find<Table>(name), kind, least});
    simulation.addMeasure(name + ".restocked", added, stocks_.back().table);
}

void RestockingDirector::advance() {
    Director::advance();
    for (Stock& stock : stocks_) {
        const std::uint64_t living = stock.table->countAll();
        if (living < stock.least) stock.added += world()->populate(stock.kind, stock.least - living);
    }
}

bool RestockingDirector::save(Archive& archive) const {
    for (const Stock& stock : stocks_) archive.put(stock.table->name(), stock.added);
    return true;
}

bool RestockingDirector::load(const Archive& archive) {
    for (Stock& stock : stocks_) {
        stock.added = archive.has(stock.table->name()) ? archive.get<std::uint64_t>(stock.table->name()) : 0;
    }
    return true;
}

}  // namespace orrery
