#include <april/logic/factoryregistry.h>

#include <utility>
#include <vector>

#include <april/logic/actorfactory.h>
#include <april/logic/actuatorfactory.h>
#include <april/logic/brainfactory.h>
#include <april/logic/eventfactory.h>
#include <april/logic/reflexfactory.h>
#include <april/logic/sensorfactory.h>

namespace april {

template <class F>
bool FactoryMap<F>::add(F* factory, ID id) {
    if (factory == nullptr || id == InvalidId || !factories_.try_emplace(id, factory).second) return false;
    factory->incRef();
    return true;
}

template <class F>
bool FactoryMap<F>::remove(F* factory, ID id) {
    if (factory == nullptr || find(id) != factory) return false;
    factories_.erase(id);
    factory->decRef();
    return true;
}

template <class F>
void FactoryMap<F>::clear() {
    while (!factories_.empty()) remove(factories_.begin()->second, factories_.begin()->first);
}

template <class F>
F* FactoryMap<F>::find(ID id) const {
    const auto found = factories_.find(id);
    return found == factories_.end() ? nullptr : found->second;
}

template <class F>
F* FactoryMap<F>::named(const std::string& name) const {
    for (auto next = factories_.begin(); next != factories_.end();) {
        const ID id = next->first;
        const Ref<F> factory(next->second);
        if (factory->factoryName() == name) return find(id);
        next = factories_.upper_bound(id);  // factoryName() is users' code, and may have changed the map.
    }
    return nullptr;
}

template class FactoryMap<ActorFactory>;
template class FactoryMap<SensorFactory>;
template class FactoryMap<ReflexFactory>;
template class FactoryMap<BrainFactory>;
template class FactoryMap<ActuatorFactory>;
template class FactoryMap<EventFactory>;

void FactoryRegistry::releaseFactories() {
    actors_.clear();
    sensors_.clear();
    reflexes_.clear();
    brains_.clear();
    actuators_.clear();
    events_.clear();
}

}  // namespace april
