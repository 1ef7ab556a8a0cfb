#include "april/archive/objects.h"

#include <cxxabi.h>
#include <fmt/core.h>

#include <cstdlib>
#include <memory>
#include <mutex>

#include <april/logic/actuatorfactory.h>
#include <april/logic/brainfactory.h>
#include <april/logic/director.h>
#include <april/logic/eventfactory.h>
#include <april/logic/genericactorfactory.h>
#include <april/logic/reflexfactory.h>
#include <april/logic/sensorfactory.h>

namespace april {
namespace {

/// Loading asks for the same few names once for each object.
const std::string& nameOfClass(const std::type_info& type) {
    thread_local std::map<std::type_index, std::string> names;
    const auto [entry, isNew] = names.try_emplace(type);
    if (isNew) {
        const std::unique_ptr<char, decltype(&std::free)> name(
            abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
        entry->second = name ? name.get() : type.name();
    }
    return entry->second;
}

struct ClassMakers {
    std::mutex mutex;
    std::map<std::string, ClassMaker> byName;
};

ClassMakers& classMakers() {
    static ClassMakers makers;
    return makers;
}

template <class... T>
bool registerClasses() {
    (registerClass<T>(), ...);
    return true;
}

ClassMaker findMaker(const std::string& className) {
    [[maybe_unused]] static const bool kHasStock =
        registerClasses<Actor, Sensor, Reflex, Brain, Actuator, Director, EventSource, EventLine, EventData,
                        ActorFactory, GenericActorFactory, SensorFactory, ReflexFactory, BrainFactory, ActuatorFactory,
                        EventFactory>();
    const std::scoped_lock lock(classMakers().mutex);
    const auto found = classMakers().byName.find(className);
    return found == classMakers().byName.end() ? nullptr : found->second;
}

}  // namespace

void registerClass(const std::type_info& type, ClassMaker maker) {
    const std::scoped_lock lock(classMakers().mutex);
    classMakers().byName[nameOfClass(type)] = std::move(maker);
}

std::string classNameOf(const Component& object) { return nameOfClass(typeid(object)); }

bool isRegistered(const std::string& className) { return findMaker(className) != nullptr; }

void refuseClass(std::string_view what, const std::string& className) {
    throw orrery::ArchiveError(
        fmt::format("{0} is a {1}, which nothing can make again; call april::registerClass<{1}>()", what, className));
}

Ref<Component> makeRegistered(const std::string& className, const Whose& whose) {
    const ClassMaker maker = findMaker(className);
    return maker ? adopt(maker(whose)) : nullptr;
}

bool saveObject(const Component& object, Archive& parent, const std::string& name, SaveFor purpose) {
    Archive& group = parent.addGroup(name);
    try {
        if (!object.save(group)) throw orrery::ArchiveError(classNameOf(object) + "::save() gave false");
    } catch (const orrery::ArchiveError&) {
        if (purpose == SaveFor::Snapshot) throw;
    }
    if (!group.empty()) return true;
    parent.eraseGroup(name);
    return false;
}

void loadObject(Component& object, const Archive& parent, const std::string& name) {
    const Archive nothing;
    if (object.load(parent.hasGroup(name) ? parent.group(name) : nothing)) return;
    throw orrery::ArchiveError(classNameOf(object) + "::load() gave false");
}

bool Component::save(Archive& archive) const {
    if (payload_.i_ != 0) archive.put("payload", payload_.i_);
    return true;
}

bool Component::load(const Archive& archive) {
    payload_.i_ = archive.has("payload") ? archive.get<std::uint64_t>("payload") : 0;
    return true;
}

std::uint32_t ClassList::numberOf(const Component& object) {
    const auto [entry, isNew] = numbers_.try_emplace(typeid(object), names_.size());
    if (isNew) names_.push_back(classNameOf(object));
    return entry->second;
}

const std::string& ClassList::name(std::uint32_t number) const {
    if (number >= names_.size()) throw orrery::ArchiveError("an object is of no known class");
    return names_[number];
}

void ClassList::save(Archive& archive) const {
    for (std::size_t number = 0; number < names_.size(); ++number) archive.put(std::to_string(number), names_[number]);
}

void ClassList::load(const Archive& archive) {
    while (archive.has(std::to_string(names_.size()))) {
        names_.push_back(archive.get<std::string>(std::to_string(names_.size())));
    }
}

}  // namespace april
