#pragma once

#include <cstdint>
#include <memory>

#include <april/april.h>

namespace april {

class Factory;
class World;

/// The base of worlds, actors, their parts, and events.
class Component : public Counted {
public:
    /// Yours to use; zero at first.
    union Payload {
        std::uint64_t i_ = 0;
        void* p_;
    };

    [[nodiscard]] Payload& payload() { return payload_; }
    [[nodiscard]] const Payload& payload() const { return payload_; }

    [[nodiscard]] virtual ID identificator() const { return InvalidId; }
    [[nodiscard]] virtual Factory* factory() const { return nullptr; }

    /// Its neighbours in the list that holds it, lent; null at either end.
    [[nodiscard]] virtual Component* next() const { return nullptr; }
    [[nodiscard]] virtual Component* prev() const { return nullptr; }

    /// An override calls the base, which has the payload, and adds its own values; false fails the whole save or load.
    /// What an object saves is also what the digest knows of it, so save() must change nothing, and write no address.
    virtual bool save(Archive& archive) const;
    /// Called on a freshly made object, once all the world's objects are there again.
    virtual bool load(const Archive& archive);

protected:
    Component() = default;
    ~Component() override = default;

    /// Tells an actor that it has been born, and a part or event source from a factory that it is in place.
    virtual void inserted() {}

private:
    friend class Life;

    Payload payload_;
};

/// A pointer to a world that turns null when the world is gone.
class WorldLink {
public:
    explicit WorldLink(World* world);

    [[nodiscard]] World* get() const { return world_ ? *world_ : nullptr; }

private:
    std::shared_ptr<World*> world_;
};

}  // namespace april

// NOLINTBEGIN(readability-identifier-naming): April's names.
#define APRIL_NEIGHBOUR(Type, p, way) (static_cast<::april::Type*>((p)->way()))
#define nextActor_(p) APRIL_NEIGHBOUR(Actor, p, next)
#define prevActor_(p) APRIL_NEIGHBOUR(Actor, p, prev)
#define nextSensor_(p) APRIL_NEIGHBOUR(Sensor, p, next)
#define prevSensor_(p) APRIL_NEIGHBOUR(Sensor, p, prev)
#define nextReflex_(p) APRIL_NEIGHBOUR(Reflex, p, next)
#define prevReflex_(p) APRIL_NEIGHBOUR(Reflex, p, prev)
#define nextBrain_(p) APRIL_NEIGHBOUR(Brain, p, next)
#define prevBrain_(p) APRIL_NEIGHBOUR(Brain, p, prev)
#define nextActuator_(p) APRIL_NEIGHBOUR(Actuator, p, next)
#define prevActuator_(p) APRIL_NEIGHBOUR(Actuator, p, prev)
#define nextEvent_(p) APRIL_NEIGHBOUR(EventSource, p, next)
#define prevEvent_(p) APRIL_NEIGHBOUR(EventSource, p, prev)
#define nextEventData_(p) APRIL_NEIGHBOUR(EventData, p, next)
#define prevEventData_(p) APRIL_NEIGHBOUR(EventData, p, prev)
#define nextWorld_(p) APRIL_NEIGHBOUR(World, p, next)
#define prevWorld_(p) APRIL_NEIGHBOUR(World, p, prev)
// NOLINTEND(readability-identifier-naming)
