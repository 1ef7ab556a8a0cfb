#pragma once

#include <map>
#include <string>

#include <april/april.h>

namespace april {

class ActorFactory;
class ActuatorFactory;
class BrainFactory;
class EventFactory;
class ReflexFactory;
class SensorFactory;

/// The factories of one sort, by the ID that they serve. It holds a reference for each.
template <class F>
class FactoryMap {
public:
    FactoryMap() = default;
    FactoryMap(const FactoryMap&) = delete;
    FactoryMap& operator=(const FactoryMap&) = delete;
    ~FactoryMap() { clear(); }

    bool add(F* factory, ID id);
    bool remove(F* factory, ID id);
    void clear();
    [[nodiscard]] F* find(ID id) const;
    [[nodiscard]] F* named(const std::string& name) const;
    [[nodiscard]] const std::map<ID, F*>& all() const { return factories_; }

private:
    std::map<ID, F*> factories_;
};

/// A world's factories. An ID has one factory of each sort, so a second is refused; one factory may serve many IDs.
/// `findXFactory` goes by `factoryName()`.
class FactoryRegistry {
public:
    bool addActorFactory(ActorFactory* factory, ID id) { return actors_.add(factory, id); }
    bool remActorFactory(ActorFactory* factory, ID id) { return actors_.remove(factory, id); }
    [[nodiscard]] ActorFactory* actorFactory(ID id) const { return actors_.find(id); }
    [[nodiscard]] ActorFactory* findActorFactory(const std::string& name) const { return actors_.named(name); }
    [[nodiscard]] const std::map<ID, ActorFactory*>& actorFactories() const { return actors_.all(); }

    bool addSensorFactory(SensorFactory* factory, ID id) { return sensors_.add(factory, id); }
    bool remSensorFactory(SensorFactory* factory, ID id) { return sensors_.remove(factory, id); }
    [[nodiscard]] SensorFactory* sensorFactory(ID id) const { return sensors_.find(id); }
    [[nodiscard]] SensorFactory* findSensorFactory(const std::string& name) const { return sensors_.named(name); }
    [[nodiscard]] const std::map<ID, SensorFactory*>& sensorFactories() const { return sensors_.all(); }

    bool addReflexFactory(ReflexFactory* factory, ID id) { return reflexes_.add(factory, id); }
    bool remReflexFactory(ReflexFactory* factory, ID id) { return reflexes_.remove(factory, id); }
    [[nodiscard]] ReflexFactory* reflexFactory(ID id) const { return reflexes_.find(id); }
    [[nodiscard]] ReflexFactory* findReflexFactory(const std::string& name) const { return reflexes_.named(name); }
    [[nodiscard]] const std::map<ID, ReflexFactory*>& reflexFactories() const { return reflexes_.all(); }

    bool addBrainFactory(BrainFactory* factory, ID id) { return brains_.add(factory, id); }
    bool remBrainFactory(BrainFactory* factory, ID id) { return brains_.remove(factory, id); }
    [[nodiscard]] BrainFactory* brainFactory(ID id) const { return brains_.find(id); }
    [[nodiscard]] BrainFactory* findBrainFactory(const std::string& name) const { return brains_.named(name); }
    [[nodiscard]] const std::map<ID, BrainFactory*>& brainFactories() const { return brains_.all(); }

    bool addActuatorFactory(ActuatorFactory* factory, ID id) { return actuators_.add(factory, id); }
    bool remActuatorFactory(ActuatorFactory* factory, ID id) { return actuators_.remove(factory, id); }
    [[nodiscard]] ActuatorFactory* actuatorFactory(ID id) const { return actuators_.find(id); }
    [[nodiscard]] ActuatorFactory* findActuatorFactory(const std::string& name) const { return actuators_.named(name); }
    [[nodiscard]] const std::map<ID, ActuatorFactory*>& actuatorFactories() const { return actuators_.all(); }

    bool addEventFactory(EventFactory* factory, ID id) { return events_.add(factory, id); }
    bool remEventFactory(EventFactory* factory, ID id) { return events_.remove(factory, id); }
    [[nodiscard]] EventFactory* eventFactory(ID id) const { return events_.find(id); }
    [[nodiscard]] EventFactory* findEventFactory(const std::string& name) const { return events_.named(name); }
    [[nodiscard]] const std::map<ID, EventFactory*>& eventFactories() const { return events_.all(); }

protected:
    void releaseFactories();

private:
    FactoryMap<ActorFactory> actors_;
    FactoryMap<SensorFactory> sensors_;
    FactoryMap<ReflexFactory> reflexes_;
    FactoryMap<BrainFactory> brains_;
    FactoryMap<ActuatorFactory> actuators_;
    FactoryMap<EventFactory> events_;
};

}  // namespace april
