#include "apollo/bw/defs/type_reader.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include <orrery/engine/spelling.h>

#include "apollo/bw/defs/literal.h"
#include "apollo/bw/values/type_names.h"

namespace apollo::bw {
namespace {

constexpr std::size_t kMaxTypeParts = 1U << 16;
constexpr std::size_t kMaxFields = 1024;

constexpr auto kOtherTypeNames = std::to_array<std::pair<std::string_view, TypeKind>>({
    {"FLOAT", TypeKind::Float32},
    {"DOUBLE", TypeKind::Float64},
    {"UNICODE", TypeKind::Unicode},
    {"CLASS", TypeKind::FixedDict},
    {"ENTITYCALL", TypeKind::Mailbox},
});

/// Games alias BOOL to UINT8, and write 0.0 for 0.
Value numberDefault(const DataType& type, const Section& stated) {
    if (stated.word() == "TRUE" || stated.word() == "FALSE") return stated.flag();
    const Value number = parseLiteral(stated.text());
    const bool isWhole = number.kind() == Value::Kind::Float && std::abs(number.number()) < 0x1p53 &&
                         number.number() == std::floor(number.number());
    return isWhole && type.kind < TypeKind::Float32 ? Value(static_cast<std::int64_t>(number.number())) : number;
}

/// "1 2 3", "1, 2, 3" or "(1, 2, 3)".
Value vectorDefault(std::string text) {
    std::ranges::replace_if(text, [](char each) { return std::string_view("()[],").find(each) < 5; }, ' ');
    List numbers;
    std::istringstream words(text);
    for (std::string word; words >> word;) numbers.push_back(parseLiteral(word));
    return numbers;
}

Value defaultIn(const DataType& type, const Section& stated);

Value defaultOfChildren(const DataType& type, const Section& stated) {
    if (type.isSequence()) {
        List items;
        for (const Section& item : stated.children) items.push_back(defaultIn(*type.element, item));
        return items;
    }
    Value entries = Dict();
    for (const Field& field : type.fields) {
        const Section* given = stated.find(field.name);
        entries.set(field.name, given == nullptr ? field.type->defaultValue() : defaultIn(*field.type, *given));
    }
    for (const Section& given : stated.children) {
        if (entries.find(given.name) == nullptr) given.refuse(fmt::format("there is no field '{}'", given.name));
    }
    return entries;
}

Value defaultIn(const DataType& type, const Section& stated) {
    if (!stated.children.empty() && (type.isSequence() || type.kind == TypeKind::FixedDict)) {
        return defaultOfChildren(type, stated);
    }
    const std::string& text = stated.text();
    if (type.kind == TypeKind::String || type.kind == TypeKind::Unicode || type.kind == TypeKind::UdoRef) return text;
    // What a USER_TYPE's default says is for its script alone.
    if (text.empty() || type.kind == TypeKind::UserType) return type.defaultValue();
    if (type.isNumber()) return numberDefault(type, stated);
    if (type.isVector()) return vectorDefault(text);
    if (type.kind == TypeKind::Blob) return Value::blob(fromBase64(text));
    if (type.kind == TypeKind::Python && text.ends_with('=')) return Value::pickle(fromBase64(text));
    return parseLiteral(text);
}

}  // namespace

void TypeReader::readAliases(const Section& root) {
    for (const Section& alias : root.children) {
        if (alias.name.find(':') != std::string::npos) continue;
        aliases_[alias.name] = read(alias);
    }
}

TypeKind TypeReader::kindOf(const Section& section) const {
    const std::string word = section.word();
    if (const auto* found = std::ranges::find(kTypeNames, word); found != kTypeNames.end()) {
        return static_cast<TypeKind>(found - kTypeNames.begin());
    }
    for (const auto& [name, kind] : kOtherTypeNames) {
        if (name == word) return kind;
    }
    if (word.empty()) section.refuse(fmt::format("<{}> needs the name of a type", section.name));
    std::vector<std::string> names(kTypeNames.begin(), kTypeNames.end());
    for (const auto& [name, type] : aliases_) names.push_back(name);
    section.refuse(fmt::format("there is no type '{}', or its alias comes later; {}", section.text(),
                               orrery::suggest(section.text(), names)));
}

void TypeReader::readFields(const Section& section, DataType& type) {
    if (const Section* parent = section.find("Parent")) {
        const TypeRef inherited = read(*parent);
        if (inherited->kind != TypeKind::FixedDict) parent->refuse("the parent of a FIXED_DICT must be one too");
        type.fields = inherited->fields;
    }
    for (const Section* given : section.within("Properties")) {
        Field field{given->name, readMember(*given), given->flag("Persistent", true)};
        const auto earlier = std::ranges::find(type.fields, field.name, &Field::name);
        (earlier == type.fields.end() ? type.fields.emplace_back() : *earlier) = std::move(field);
        if (type.fields.size() > kMaxFields) given->refuse(fmt::format("a FIXED_DICT may have {} fields", kMaxFields));
    }
    if (type.fields.empty()) section.refuse("a FIXED_DICT needs <Properties> with at least one field");
    type.allowNone = section.flag("AllowNone", false);
}

TypeRef TypeReader::measured(DataType type, const Section& section) {
    Bulk bulk;
    const auto include = [&](const TypeRef& inner, std::size_t times) {
        bulk.parts += times * bulks_[inner].parts;
        bulk.depth = std::max(bulk.depth, bulks_[inner].depth + 1);
    };
    if (type.element) include(type.element, std::max(type.size, 1U));
    for (const Field& field : type.fields) include(field.type, 1);
    if (bulk.depth > kMaxDepth) section.refuse(fmt::format("a type may nest {} deep", kMaxDepth));
    if (bulk.parts > kMaxTypeParts) section.refuse(fmt::format("a type may have {} parts", kMaxTypeParts));
    return bulks_.emplace(std::make_shared<DataType>(std::move(type)), bulk).first->first;
}

TypeRef TypeReader::read(const Section& section) {
    const Section* stated = section.find("Default");
    if (const auto alias = aliases_.find(section.text()); alias != aliases_.end()) {
        return withDefault(alias->second, stated);
    }
    DataType type{.kind = kindOf(section)};
    if (type.isSequence()) {
        type.element = read(section.require("of"));
        if (const Section* size = section.find("size")) type.size = size->count(kMaxTypeParts);
    }
    if (type.kind == TypeKind::FixedDict) readFields(section, type);
    if (const Section* by = section.find("implementedBy")) type.implementedBy = by->text();
    if (type.kind == TypeKind::UserType && type.implementedBy.empty()) {
        section.refuse("a USER_TYPE needs <implementedBy> module.object </implementedBy>");
    }
    return withDefault(measured(std::move(type), section), stated);
}

TypeRef TypeReader::readMember(const Section& member) {
    return withDefault(read(member.require("Type")), member.find("Default"));
}

TypeRef TypeReader::withDefault(TypeRef type, const Section* stated) {
    if (stated == nullptr) return type;
    DataType copy = *type;
    try {
        copy.statedDefault = type->checked(defaultIn(*type, *stated));
    } catch (const GameError& error) {
        stated->refuse(fmt::format("the default does not fit {}: {}", type->name(), error.what()));
    }
    return measured(std::move(copy), *stated);
}

}  // namespace apollo::bw
