#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "apollo/bw/defs/member_reader.h"

namespace apollo::bw {

/// What all the types of a game are read from.
struct GameFiles {
    std::filesystem::path scripts;
    Dialect dialect = Dialect::BigWorld;
    TypeReader types = {};
    std::map<std::filesystem::path, Section> read = {};
};

/// Builds one type from its .def file and those of its parents, interfaces and components.
class EntityReader {
public:
    /// `listed` is the type's element in entities.xml. Throws DefinitionError.
    EntityReader(GameFiles& game, const Section& listed);

    /// `inClientGroup` says which group of entities.xml lists it, if that has groups.
    [[nodiscard]] EntityType finish(std::optional<bool> inClientGroup) &&;

private:
    /// Whose members are being read.
    struct Owner {
        std::vector<std::filesystem::path> folders;  ///< Where it and its parents lie, below the scripts.
        std::string prefix = {};                     ///< A component's name and a dot.
        bool persistent = true;
    };

    void include(const Section& mention, const std::string& name, std::span<const std::filesystem::path> folders,
                 const Owner& owner);
    void readFile(const Section& root, const Owner& owner);
    void readTypeSettings(const Section& root);
    void readVolatile(const Section& section);
    void readDetailLevels(const Section& root);
    void addComponent(const Section& section, const Owner& owner);
    void addProperty(const Section& section, const Owner& owner);
    void addMethod(const Section& section, Side side, const Owner& owner);
    void checkProperties();
    [[nodiscard]] bool hasScript(Side side) const;
    [[nodiscard]] bool hasMembers(Side side) const;

    GameFiles& game_;
    const Section& listed_;
    EntityType type_;
    std::vector<const Section*> propertySections_;  ///< Beside the properties.
    std::array<std::optional<bool>, kSides.size()> statedParts_;
    std::vector<std::filesystem::path> open_;  ///< The files being read, outermost first.
    std::set<std::pair<std::string, std::filesystem::path>> included_;
};

}  // namespace apollo::bw
