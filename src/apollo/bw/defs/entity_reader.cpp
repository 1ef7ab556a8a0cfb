#include "apollo/bw/defs/entity_reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace apollo::bw {
namespace {

constexpr std::size_t kMaxIncludeDepth = 64;
constexpr std::size_t kMaxDetailLevels = 6;
/// By Side.
constexpr std::array kMethodSections{"BaseMethods", "CellMethods", "ClientMethods"};
constexpr std::array kPartNames{"Base", "Cell", "Client"};

/// Such as `<xmlns:xsi>`, which an editor leaves behind.
bool isMarkup(const Section& section) { return section.name.find(':') != std::string::npos; }

void checkRoom(const Section& section, std::size_t taken) {
    if (taken >= Definitions::kMaxMembers) {
        section.refuse(fmt::format("a type may have {} members of one sort", Definitions::kMaxMembers));
    }
}

}  // namespace

EntityReader::EntityReader(GameFiles& game, const Section& listed) : game_(game), listed_(listed) {
    type_.name = listed.name;
    if (game.dialect == Dialect::KBEngine) type_.volatiles = {kAnyDistance, kAnyDistance, kAnyDistance, kAnyDistance};
    const Owner entity{.folders = {"entity_defs"}};
    include(listed, listed.name, entity.folders, entity);
}

void EntityReader::include(const Section& mention, const std::string& name,
                           std::span<const std::filesystem::path> folders, const Owner& owner) {
    if (name.empty() || name.find_first_of("/\\") != std::string::npos) {
        mention.refuse(fmt::format("<{}> needs the name of a definition, not '{}'", mention.name, name));
    }
    const auto fileIn = [&](const std::filesystem::path& folder) { return game_.scripts / folder / (name + ".def"); };
    const auto folder = std::ranges::find_if(folders, [&](const std::filesystem::path& each) {
        std::error_code ignored;
        return std::filesystem::exists(fileIn(each), ignored);
    });
    if (folder == folders.end()) mention.refuse(fmt::format("there is no {}", fileIn(folders.front()).string()));
    const std::filesystem::path file = fileIn(*folder);
    if (auto again = std::ranges::find(open_, file); again != open_.end()) {
        std::string cycle;
        for (; again != open_.end(); ++again) cycle += again->stem().string() + " -> ";
        mention.refuse(fmt::format("the definitions form a cycle: {}{}", cycle, name));
    }
    if (open_.size() >= kMaxIncludeDepth) {
        mention.refuse(fmt::format("parents and interfaces may nest {} deep", kMaxIncludeDepth));
    }
    if (!included_.emplace(owner.prefix, file).second) return;
    if (!game_.read.contains(file)) game_.read.emplace(file, Section::read(file));
    open_.push_back(file);
    readFile(game_.read.at(file), owner);
    open_.pop_back();
}

void EntityReader::readFile(const Section& root, const Owner& owner) {
    if (const Section* parent = root.find("Parent"); parent != nullptr && !parent->text().empty()) {
        const std::array beside{open_.back().parent_path().lexically_relative(game_.scripts), owner.folders.front()};
        include(*parent, parent->text(), beside, owner);
    }
    const std::array interfaces{std::filesystem::path("entity_defs/interfaces")};
    for (const char* list : {"Implements", "Interfaces"}) {
        for (const Section* each : root.within(list)) {
            include(*each, each->text().empty() ? each->name : each->text(), interfaces, owner);
        }
    }
    if (owner.prefix.empty()) readTypeSettings(root);
    readDetailLevels(root);
    for (const Section* component : root.within("Components")) addComponent(*component, owner);
    for (const Section* property : root.within("Properties")) addProperty(*property, owner);
    for (const Side side : kSides) {
        for (const Section* method : root.within(kMethodSections[static_cast<std::size_t>(side)])) {
            addMethod(*method, side, owner);
        }
    }
}

void EntityReader::readTypeSettings(const Section& root) {
    type_.persistent = root.flag("Persistent", type_.persistent);
    if (const Section* radius = root.find("AppealRadius")) type_.appealRadius = radius->distance();
    if (const Section* streamed = root.find("Volatile")) readVolatile(*streamed);
    if (const Section* distribution = root.find("Distribution")) {
        for (std::size_t side = 0; side < kSides.size(); ++side) {
            if (const Section* stated = distribution->find(kPartNames[side])) statedParts_[side] = stated->flag();
        }
    }
}

void EntityReader::readVolatile(const Section& section) {
    const auto rangeOf = [&](std::string_view name) -> float {
        const Section* range = section.find(name);
        if (range == nullptr) return 0;
        return range->text().empty() ? kAnyDistance : range->distance();
    };
    const Volatile ranges{rangeOf("position"), rangeOf("yaw"), rangeOf("pitch"), rangeOf("roll")};
    if (game_.dialect == Dialect::BigWorld && (ranges.yaw < ranges.pitch || ranges.pitch < ranges.roll)) {
        section.refuse("in <Volatile>, yaw must reach as far as pitch, and pitch as far as roll");
    }
    type_.volatiles = ranges;
}

void EntityReader::readDetailLevels(const Section& root) {
    const auto add = [&](const Section& section, const std::string& label, const Section& distance) {
        std::erase_if(type_.detailLevels, [&](const DetailLevel& level) { return level.label == label; });
        if (type_.detailLevels.size() >= kMaxDetailLevels) {
            section.refuse(fmt::format("a type may have {} detail levels", kMaxDetailLevels));
        }
        DetailLevel& level = type_.detailLevels.emplace_back(DetailLevel{label, distance.distance()});
        if (const Section* hysteresis = section.find("hyst")) level.hysteresis = hysteresis->distance();
    };
    for (const Section* level : root.within("LoDLevels")) {
        if (level->name == "level") add(*level, level->require("label").text(), *level);
    }
    for (const Section* level : root.within("DetailLevels")) add(*level, level->name, level->require("radius"));
}

void EntityReader::addComponent(const Section& section, const Owner& owner) {
    if (!owner.prefix.empty()) section.refuse("a component cannot have components");
    // KBEngine names each and gives its <Type>. BigWorld gives only the type, as the text or as the tag.
    const Section* typed = section.find("Type");
    const std::string& name = typed != nullptr || section.text().empty() ? section.name : section.text();
    const ComponentDef component{name, typed == nullptr ? name : typed->text()};
    const auto earlier = std::ranges::find(type_.components, name, &ComponentDef::name);
    if (earlier == type_.components.end()) {
        checkRoom(section, type_.components.size());
        type_.components.push_back(component);
    } else if (earlier->typeName != component.typeName) {
        section.refuse(fmt::format("the component '{}' is already a {}", name, earlier->typeName));
    }
    const Owner own{{"entity_defs/components", "component_defs"}, name + ".", section.flag("Persistent", true)};
    include(section, component.typeName, own.folders, own);
}

void EntityReader::addProperty(const Section& section, const Owner& owner) {
    if (isMarkup(section)) return;
    std::optional<PropertyDef> property = readProperty(section, game_.types, game_.dialect);
    if (!property) return;
    property->name = owner.prefix + property->name;
    property->persistent = property->persistent && owner.persistent;
    const std::size_t slot =
        std::ranges::find(type_.properties, property->name, &PropertyDef::name) - type_.properties.begin();
    if (slot == type_.properties.size()) {
        checkRoom(section, slot);
        type_.properties.emplace_back();
        propertySections_.emplace_back();
    }
    type_.properties[slot] = *std::move(property);
    propertySections_[slot] = &section;
}

void EntityReader::addMethod(const Section& section, Side side, const Owner& owner) {
    if (isMarkup(section)) return;
    MethodDef method = readMethod(section, side, game_.types, game_.dialect);
    method.name = owner.prefix + method.name;
    std::vector<MethodDef>& methods = type_.methodsBySide[static_cast<std::size_t>(side)];
    const auto earlier = std::ranges::find(methods, method.name, &MethodDef::name);
    if (earlier == methods.end()) {
        checkRoom(section, methods.size());
        methods.push_back(std::move(method));
    } else if (haveOneSignature(*earlier, method)) {
        *earlier = std::move(method);
    } else {
        section.refuse(fmt::format("'{}' was declared before with other arguments or results", section.name));
    }
}

void EntityReader::checkProperties() {
    std::ranges::stable_sort(type_.detailLevels, {}, &DetailLevel::distance);
    for (std::size_t slot = 0; slot < type_.properties.size(); ++slot) {
        PropertyDef& property = type_.properties[slot];
        const Section& section = *propertySections_[slot];
        if (property.name == "position" || property.name == "direction" || property.name == "spaceID") {
            section.refuse(fmt::format("every entity has a '{}' already", property.name));
        }
        if (property.identifier && type_.identifier() != &property) {
            section.refuse(fmt::format("{} has an <Identifier> already: '{}'", type_.name, type_.identifier()->name));
        }
        const Section* label = section.find("DetailLevel");
        if (label == nullptr || label->text().empty()) continue;
        const auto level = std::ranges::find(type_.detailLevels, label->text(), &DetailLevel::label);
        if (level != type_.detailLevels.end()) {
            property.detailLevel = level - type_.detailLevels.begin();
        } else if (const std::string word = label->word();
                   game_.dialect == Dialect::BigWorld || (word != "NEAR" && word != "MEDIUM" && word != "FAR")) {
            label->refuse(fmt::format("{} has no detail level '{}'", type_.name, label->text()));
        }
    }
}

bool EntityReader::hasScript(Side side) const {
    std::error_code error;
    return std::filesystem::file_size(game_.scripts / nameOf(side) / (type_.name + ".py"), error) > 0 && !error;
}

bool EntityReader::hasMembers(Side side) const {
    return !type_.methods(side).empty() || std::ranges::any_of(type_.properties, [&](const PropertyDef& property) {
        return side == Side::Client ? property.ownClient || property.otherClients : property.side == side;
    });
}

EntityType EntityReader::finish(std::optional<bool> inClientGroup) && {
    checkProperties();
    // A type with no script is written in C++, and may be used on either side.
    const bool isScripted = hasScript(Side::Base) || hasScript(Side::Cell);
    const auto has = [&](Side side, bool otherwise) {
        const auto at = static_cast<std::size_t>(side);
        return listed_.flag(std::string("has") + kPartNames[at], statedParts_[at].value_or(otherwise));
    };
    const auto needs = [&](Side side) { return hasScript(side) || hasMembers(side); };
    type_.hasBase = has(Side::Base, !isScripted || needs(Side::Base));
    type_.hasCell = has(Side::Cell, !isScripted || needs(Side::Cell));
    const bool isStreamed = game_.dialect == Dialect::BigWorld && type_.volatiles.position > 0;
    type_.hasClient = has(Side::Client, inClientGroup.value_or(isStreamed || needs(Side::Client)));
    return std::move(type_);
}

}  // namespace apollo::bw
