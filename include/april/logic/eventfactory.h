#pragma once

#include <string>

#include <april/logic/eventsource.h>
#include <april/logic/factory.h>

namespace april {

class EventFactory : public Factory {
public:
    explicit EventFactory(World* world) : Factory(world) {}

    [[nodiscard]] FactoryType factoryType() override { return FTyEvent; }
    [[nodiscard]] std::string factoryName() override { return "Event.Factory.Default"; }

    /// The caller owns one reference.
    [[nodiscard]] virtual EventSource* create(ID /*id*/) { return new EventSource(world()); }

protected:
    ~EventFactory() override = default;

    bool addMyself(ID id) { return world() != nullptr && world()->addEventFactory(this, id); }
};

}  // namespace april
