#include "apollo/bw/defs/member_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include <orrery/engine/spelling.h>

namespace apollo::bw {
namespace {

struct FlagMeaning {
    std::string_view name;
    Side side;
    bool ghosted;
    bool ownClient;
    bool otherClients;
};

constexpr auto kFlags = std::to_array<FlagMeaning>({
    {"BASE", Side::Base, false, false, false},
    {"BASE_AND_CLIENT", Side::Base, false, true, false},
    {"CELL_PRIVATE", Side::Cell, false, false, false},
    {"OWN_CLIENT", Side::Cell, false, true, false},
    {"CELL_PUBLIC", Side::Cell, true, false, false},
    {"CELL_PUBLIC_AND_OWN", Side::Cell, true, true, false},
    {"OTHER_CLIENTS", Side::Cell, true, false, true},
    {"ALL_CLIENTS", Side::Cell, true, true, true},
    {"CELL", Side::Cell, true, false, false},
    {"CELL_AND_CLIENT", Side::Cell, true, true, false},
    {"CELL_AND_OTHER_CLIENTS", Side::Cell, true, false, true},
    {"CELL_AND_CLIENTS", Side::Cell, true, true, true},
});

const FlagMeaning& meaningOf(const Section& flags) {
    const auto* found = std::ranges::find(kFlags, flags.word(), &FlagMeaning::name);
    if (found != kFlags.end()) return *found;
    std::vector<std::string> names{"EDITOR_ONLY"};
    for (const FlagMeaning& meaning : kFlags) names.emplace_back(meaning.name);
    flags.refuse(fmt::format("there is no flag '{}'; {}", flags.text(), orrery::suggest(flags.word(), names)));
}

/// KBEngine allows it; here such a mailbox travels as None.
void refuseMailbox(const Section& section, const DataType& type, Dialect dialect) {
    if (dialect == Dialect::BigWorld && type.contains(TypeKind::Mailbox)) {
        section.refuse(fmt::format("'{}' has a MAILBOX, which clients can neither send nor receive", section.name));
    }
}

void readIndexing(const Section& section, PropertyDef& property) {
    property.identifier = section.flag("Identifier", false);
    property.indexed = property.unique = property.identifier;
    if (section.flag("Indexed", false)) {
        property.indexed = true;
        property.unique = property.unique || section.require("Indexed").flag("Unique", false);
    }
    if (const Section* index = section.find("Index"); index != nullptr && !index->text().empty()) {
        if (index->word() != "UNIQUE" && index->word() != "INDEX") index->refuse("<Index> must be UNIQUE or INDEX");
        property.indexed = true;
        property.unique = property.unique || index->word() == "UNIQUE";
    }
    if (property.indexed && !property.persistent) {
        section.refuse(fmt::format("'{}' is an identifier or is indexed, so it must be <Persistent>", section.name));
    }
}

std::vector<Field> readNamedFields(const Section& list, TypeReader& types) {
    std::vector<Field> fields;
    fields.reserve(list.children.size());
    for (const Section& field : list.children) fields.push_back({field.name, types.read(field)});
    return fields;
}

Exposure readExposure(const Section& exposed, Side side) {
    if (side == Side::Client) exposed.refuse("a client method cannot be <Exposed>");
    const std::string word = exposed.word();
    if (word == "FALSE") return Exposure::None;
    if (word.empty() || word == "TRUE") return side == Side::Cell ? Exposure::AllClients : Exposure::OwnClient;
    if (word == "OWN_CLIENT") return Exposure::OwnClient;
    if (word == "ALL_CLIENTS" && side == Side::Cell) return Exposure::AllClients;
    exposed.refuse(fmt::format("<Exposed> is empty, OWN_CLIENT or, on a cell, ALL_CLIENTS; not '{}'", exposed.text()));
}

bool areAlike(const DataType& a, const DataType& b) {
    return a.kind == b.kind && a.size == b.size && a.allowNone == b.allowNone &&
           (!a.element || areAlike(*a.element, *b.element)) &&
           std::ranges::equal(a.fields, b.fields, [](const Field& ours, const Field& theirs) {
               return ours.name == theirs.name && areAlike(*ours.type, *theirs.type);
           });
}

}  // namespace

std::optional<PropertyDef> readProperty(const Section& section, TypeReader& types, Dialect dialect) {
    const Section& flags = section.require("Flags");
    if (flags.word() == "EDITOR_ONLY") return std::nullopt;
    const FlagMeaning& meaning = meaningOf(flags);
    PropertyDef property{.name = section.name,
                         .type = types.readMember(section),
                         .side = meaning.side,
                         .ghosted = meaning.ghosted,
                         .ownClient = meaning.ownClient,
                         .otherClients = meaning.otherClients,
                         .persistent = section.flag("Persistent", false),
                         .sendLatestOnly = section.flag("SendLatestOnly", false)};
    readIndexing(section, property);
    if (property.ownClient || property.otherClients) refuseMailbox(section, *property.type, dialect);
    return property;
}

MethodDef readMethod(const Section& section, Side side, TypeReader& types, Dialect dialect) {
    MethodDef method{.name = section.name, .side = side, .sendLatestOnly = section.flag("SendLatestOnly", false)};
    if (const Section* named = section.find("Args")) {
        method.args = readNamedFields(*named, types);
    } else {
        for (const Section& child : section.children) {
            if (child.name == "Arg") method.args.push_back({"", types.read(child)});
        }
    }
    if (const Section* results = section.find("ReturnValues")) {
        if (side == Side::Client) results->refuse("a client method cannot have <ReturnValues>");
        method.returnValues = readNamedFields(*results, types);
    }
    if (const Section* exposed = section.find("Exposed")) method.exposure = readExposure(*exposed, side);
    if (const Section* distance = section.find("DetailDistance")) method.detailDistance = distance->distance();
    if (side == Side::Client || method.exposure != Exposure::None) {
        for (const Field& arg : method.args) refuseMailbox(section, *arg.type, dialect);
        for (const Field& result : method.returnValues.value_or(std::vector<Field>())) {
            refuseMailbox(section, *result.type, dialect);
        }
    }
    return method;
}

bool haveOneSignature(const MethodDef& a, const MethodDef& b) {
    const auto haveOneType = [](const Field& ours, const Field& theirs) { return areAlike(*ours.type, *theirs.type); };
    return std::ranges::equal(a.args, b.args, haveOneType) &&
           a.returnValues.has_value() == b.returnValues.has_value() &&
           (!a.returnValues || std::ranges::equal(*a.returnValues, *b.returnValues, haveOneType));
}

}  // namespace apollo::bw
