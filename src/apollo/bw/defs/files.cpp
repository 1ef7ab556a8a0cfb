#include "apollo/bw/defs/files.h"

#include <fmt/core.h>

#include <algorithm>

#include <apollo/bw/definitions.h>
#include <apollo/bw/error.h>
#include <orrery/engine/spelling.h>

#include "apollo/bw/defs/section.h"

namespace apollo::bw {
namespace {

/// Its lists also have the dialects' tags that mean nothing here but look like one that does, such as Utype.
class Proofreader {
public:
    std::vector<std::string> warnings;

    void readDefinition(const Section& root) {
        compare(root, {"Parent", "Implements", "Interfaces", "Components", "Properties", "TempProperties",
                       "BaseMethods", "CellMethods", "ClientMethods", "Volatile", "LoDLevels", "DetailLevels",
                       "Persistent", "AppealRadius", "Distribution"});
        if (const Section* streamed = root.find("Volatile")) compare(*streamed, {"position", "yaw", "pitch", "roll"});
        for (const Section* component : root.within("Components")) compare(*component, {"Type", "Utype", "Persistent"});
        readProperties(root);
        for (const char* side : {"BaseMethods", "CellMethods", "ClientMethods"}) {
            for (const Section* method : root.within(side)) readMethodTags(*method);
        }
    }

    void readType(const Section& type) {
        compare(type, {"of", "size", "Properties", "Parent", "AllowNone", "implementedBy", "Default"});
        if (const Section* element = type.find("of")) readType(*element);
        readProperties(type);
    }

private:
    void readProperties(const Section& owner) {
        for (const Section* property : owner.within("Properties")) {
            compare(*property, {"Type", "Utype", "Flags", "Default", "Persistent", "Identifier", "Indexed", "Index",
                                "DetailLevel", "SendLatestOnly"});
            if (const Section* indexed = property->find("Indexed")) compare(*indexed, {"Unique"});
            if (const Section* type = property->find("Type")) readType(*type);
        }
    }

    void readMethodTags(const Section& method) {
        compare(method, {"Arg", "Args", "ReturnValues", "Exposed", "DetailDistance", "SendLatestOnly"});
        for (const Section& child : method.children) {
            if (child.name == "Arg") readType(child);
        }
        for (const char* list : {"Args", "ReturnValues"}) {
            for (const Section* type : method.within(list)) readType(*type);
        }
    }

    void compare(const Section& section, const std::vector<std::string>& known) {
        for (const std::vector<Section>* tags : {&section.attributes, &section.children}) {
            for (const Section& tag : *tags) {
                if (std::ranges::find(known, tag.name) != known.end()) continue;
                if (const auto meant = orrery::nearestWord(tag.name, known)) {
                    warnings.push_back(fmt::format("{}:{}: warning: <{}> is ignored; did you mean <{}>?", *tag.file,
                                                   tag.line, tag.name, *meant));
                }
            }
        }
    }
};

}  // namespace

std::vector<std::filesystem::path> definitionFiles(const std::filesystem::path& folder) {
    const std::filesystem::path scripts = Definitions::findScripts(folder).value_or(folder);
    std::vector<std::filesystem::path> files{scripts / "entities.xml"};
    for (const char* inner : {"entity_defs", "entity_defs/interfaces", "entity_defs/components", "component_defs"}) {
        std::error_code absent;
        for (const auto& entry : std::filesystem::directory_iterator(scripts / inner, absent)) {
            const std::filesystem::path& file = entry.path();
            if (file.extension() == ".def" || file.filename() == "alias.xml" || file.filename() == "types.xml") {
                files.push_back(file);
            }
        }
    }
    std::ranges::sort(files);
    return files;
}

std::vector<std::string> misspeltTags(const std::filesystem::path& folder) {
    Proofreader reader;
    for (const std::filesystem::path& file : definitionFiles(folder)) {
        Section root;
        try {
            root = Section::read(file);
        } catch (const DefinitionError&) {
            continue;  // Loading refuses it, if the game uses it.
        }
        if (file.extension() == ".def") {
            reader.readDefinition(root);
        } else if (file.filename() != "entities.xml") {
            for (const Section& alias : root.children) reader.readType(alias);
        }
    }
    return std::move(reader.warnings);
}

}  // namespace apollo::bw
