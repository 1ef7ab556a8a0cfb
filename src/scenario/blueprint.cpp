#include "scenario/blueprint.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>

#include <orrery/engine/spelling.h>
#include <orrery/space/territory.h>

#include "run/input/formats.h"
#include "scenario/raster.h"

namespace orrery {
namespace {

/// Of a world, an actor or a cell: far below where a sum of them could overflow.
constexpr double kMaxEnergy = 1e18;
constexpr double kMaxCost = 1e15;
constexpr double kMaxAge = 1e15;
constexpr std::size_t kMaxNameBytes = 64;

/// The advice for a type of component that is not known.
const char* whereTypesComeFrom(const ModelRequest& request) {
    std::error_code none;
    const bool keptPython =
        namesRunJson(request.file) && std::filesystem::is_directory(request.file.parent_path() / "code", none);
    return keptPython
               ? "this run has components in Python: give them as components= to orrery.resume, fork, sweep or export"
               : "a plugin's needs --plugin, and one in Python components=";
}

class BlueprintReader {
public:
    BlueprintReader(Document& document, const april::Catalogue& catalogue)
        : document_(document), catalogue_(catalogue) {}

    Blueprint read(LoadedModel& model) {
        if (const ModelRequest& request = document_.request();
            namesRunJson(request.file) && document_.has({"world", "name"}) && !document_.has({"world", "size"}) &&
            !document_.has({"kinds"})) {
            throw InputError(
                fmt::format("{}: is the run of a model in code, not of a scenario: use that model's own "
                            "program, or in Python give its class to orrery.resume, fork, sweep or export",
                            request.file.string()));
        }
        document_.read({}, {"world", "fields", "kinds", "schedule"}, [](Parameters&) {});
        readWorld(model);
        names_.fields = readNames("fields");
        names_.kinds = readNames("kinds");
        for (const std::string& name : names_.fields) blueprint_.fields.push_back(readField({"fields", name}));
        for (const std::string& name : names_.kinds) blueprint_.kinds.push_back(readKind({"kinds", name}));
        return std::move(blueprint_);
    }

private:
    [[nodiscard]] double cells() const { return static_cast<double>(blueprint_.world.bounds.cells()); }

    [[nodiscard]] Lines ownLines() const {
        const Peers& peers = document_.request().peers;
        return Territory::evenBand(blueprint_.world.bounds, peers.rank(), peers.count());
    }

    void checkName(const KeyPath& key, const std::string& name) const {
        const auto control = [](unsigned char letter) { return letter < ' ' || letter == 0x7f; };
        if (name.empty() || name.size() > kMaxNameBytes || std::ranges::any_of(name, control)) {
            document_.refuse(key, fmt::format("a name has 1 to {} bytes, and no control characters", kMaxNameBytes));
        }
    }

    [[nodiscard]] std::vector<std::string> readNames(const std::string& table) const {
        std::vector<std::string> names = document_.keys({table});
        for (const std::string& name : names) {
            checkName({table, name}, name);
            if (std::ranges::count(names_.fields, name) != 0) document_.refuse({table, name}, "a field has this name");
        }
        return names;
    }

    /// Reads a table that needs just one of two keys, which say one thing in two ways. `--set` overrules the file.
    void readWithEither(const KeyPath& table, const std::string& first, const std::string& second,
                        std::vector<std::string> nested, const std::function<void(Parameters&)>& declare) {
        const bool neither = !document_.has(table / first) && !document_.has(table / second);
        if (neither) nested.insert(nested.end(), {first, second});  // So that a slip for one is reported as that.
        if (document_.has(table / first) && document_.has(table / second)) {
            const bool secondWasSet = document_.wasSet(table / second);
            if (secondWasSet == document_.wasSet(table / first)) {
                document_.refuse(table / second, fmt::format("give either this or '{}', not both", first));
            }
            document_.erase(table / (secondWasSet ? first : second));
        }
        document_.read(table, nested, declare);
        if (neither) document_.refuse(table, fmt::format("needs '{}' or '{}'", first, second));
    }

    static Bounds readBounds(Parameters& world) {
        const auto size = world.require<std::vector<double>>("size", {1, Bounds::kMaxSide}, "[width, height] in cells");
        if (size.size() != 2 || std::trunc(size[0]) != size[0] || std::trunc(size[1]) != size[1]) {
            throw ParameterError("size", "must be [width, height], in whole cells");
        }
        const Bounds bounds{static_cast<std::uint32_t>(size[0]), static_cast<std::uint32_t>(size[1]),
                            static_cast<Edges>(world.choose("edges", {"wrap", "wall"}, "a torus, or walls"))};
        if (!bounds.valid()) {
            throw ParameterError("size", fmt::format("is too big: a world has at most {} cells", Bounds::kMaxCells));
        }
        return bounds;
    }

    void readWorld(LoadedModel& model) {
        april::WorldSpec& spec = blueprint_.world;
        readWithEither({"world"}, "energy_per_cell", "energy", {}, [&](Parameters& world) {
            spec.seed = Document::declareRun(world, model);
            spec.bounds = readBounds(world);
            if (world.has("energy")) {
                spec.energy = world.require<Energy>("energy", {0, kMaxEnergy}, "the whole budget");
            } else if (world.has("energy_per_cell")) {
                const ParameterRange range{0, std::floor(kMaxEnergy / cells())};
                spec.energy =
                    spec.bounds.cells() * world.require<Energy>("energy_per_cell", range, "the budget a cell");
            }
        });
        spec.name = model.name;
        checkName({"world", "name"}, spec.name);
    }

    /// Declares a key that is "FILE" or { file = "FILE", scale = N }, and reads that if `needed`. False for a number.
    bool readMap(Parameters& field, const KeyPath& key, bool needed, std::vector<std::uint32_t>& map) {
        const std::string& name = key.back();
        const Json* given = document_.find(key);
        const bool isTable = field.has(name + ".file") || field.has(name + ".scale");
        if (!isTable && (given == nullptr || !given->is_string())) return false;
        const auto file =
            field.require<std::string>(isTable ? name + ".file" : name, "a raster: CSV or an ESRI ASCII grid");
        std::optional<double> scale;
        if (field.has(name + ".scale"))
            scale = field.require<double>(name + ".scale", {.min = 0}, "multiplies the raster");
        if (!needed) return true;
        const std::string_view text = document_.readDataFile(isTable ? key / "file" : key);
        map = readRaster(text, file, blueprint_.world.bounds, ownLines(), scale);
        return true;
    }

    Blueprint::Field readField(const KeyPath& key) {
        constexpr ParameterRange kAmount{0, EnergyField::kMaxCap};
        const bool starting = document_.request().needsFounders;
        EnergyFieldSpec spec;
        document_.read(key, {"patches"}, [&](Parameters& field) {
            FieldMaps maps{.first = ownLines().first * blueprint_.world.bounds.width};
            if (!readMap(field, key / "start", starting, maps.start)) {
                spec.start = field.declare<Energy>("start", 0, kAmount, "energy in a cell at tick 0");
            }
            if (!readMap(field, key / "growth", true, maps.growth)) {
                spec.growth = field.declare<Energy>("growth", 0, kAmount, "a cell and a tick, from the free energy");
            }
            if (!readMap(field, key / "cap", true, maps.cap)) {
                spec.cap = field.require<Energy>("cap", kAmount, "the most that a cell holds");
            }
            if (!starting) spec.start = 0;
            if (spec.start > spec.cap && field.has("cap") && maps.cap.empty())
                throw ParameterError("start", fmt::format("must be at most the cap, {}", spec.cap));
            if (!maps.growth.empty() || !maps.cap.empty() || !maps.start.empty()) {
                spec.maps = std::make_shared<FieldMaps>(std::move(maps));
            }
        });
        if (!document_.has(key / "patches")) return {key, spec};
        if (spec.maps) document_.refuse(key / "patches", "a field cannot have both patches and rasters");
        document_.read(key / "patches", {}, [&](Parameters& patches) {
            spec.patches = {
                patches.declare("cover", Patches().cover, {1e-6, 1}, "the fertile share of the cells"),
                patches.declare("size", Patches().size, {1, Bounds::kMaxSide}, "about how wide a patch is")};
        });
        return {key, spec};
    }

    /// A file of founders says all that the others do. `--set` overrules the scenario.
    void keepOneSourceOfFounders(const KeyPath& kind) {
        for (const char* other : {"density", "count", "genomes"}) {
            if (!document_.has(kind / "founders") || !document_.has(kind / other)) continue;
            const bool otherWasSet = document_.wasSet(kind / other);
            if (otherWasSet == document_.wasSet(kind / "founders")) {
                document_.refuse(
                    kind / other,
                    "cannot stand beside 'founders'; 'genomes' takes only the genes from a file, for any number");
            }
            document_.erase(kind / (otherWasSet ? "founders" : other));
        }
    }

    void readFounderFile(Parameters& values, Blueprint::Kind& kind) {
        const bool genesOnly = values.has("genomes");
        const std::string name = genesOnly ? "genomes" : "founders";
        if (!values.has(name)) return;
        FounderFile file{.name = values.require<std::string>(name, "a CSV file, with a row an actor"),
                         .text = {},
                         .genesOnly = genesOnly};
        if (!document_.request().needsFounders) return;
        file.text = document_.readDataFile(kind.key / name);
        file.rows = countFounderRows(file);
        if (!values.has("count") && !values.has("density")) {
            kind.foundersKey = kind.key / name;
            kind.founders = file.rows;
        }
        if (file.rows == 0 && kind.founders > 0) throw ParameterError(name, fmt::format("{} has no rows", file.name));
        kind.file = std::move(file);
    }

    Blueprint::Kind readKind(const KeyPath& key) {
        Blueprint::Kind kind{key, {.name = key.back()}, key / "density"};
        april::KindSpec& spec = kind.spec;
        const std::vector<std::string> nested{"mutation", "sensors", "reflexes", "brain", "actuators"};
        keepOneSourceOfFounders(key);
        const auto declare = [&](Parameters& values) {
            if (values.has("count")) {
                kind.foundersKey = key / "count";
                kind.founders = values.require<std::uint64_t>("count", "founders");
            } else if (values.has("density")) {
                // 0.29 × 100 falls a hair short of 29.
                constexpr double kRounding = 1 + 1e-15;
                const auto density = values.require<double>("density", {0, 1e9}, "founders a cell");
                kind.founders = static_cast<std::uint64_t>(density * cells() * kRounding);
            }
            spec.energy = values.require<Energy>("energy", {1, kMaxEnergy}, "needed at birth");
            spec.cost = values.require<Energy>("cost", {0, kMaxCost}, "paid each tick");
            spec.age = values.require<std::uint64_t>("age", {1, kMaxAge}, "the average life span");
            spec.heredity.inherit = values.declare("heredity", true, "whether a child gets its parents' genes");
            if (values.has("restock")) {
                kind.restock =
                    values.require<std::uint64_t>("restock", {0, Table::kMaxRows}, "the least that are kept");
            }
            readFounderFile(values, kind);
        };
        const bool counted = document_.has(key / "density") || document_.has(key / "count");
        if (counted || (!document_.has(key / "founders") && !document_.has(key / "genomes"))) {
            readWithEither(key, "density", "count", nested, declare);
        } else {
            document_.read(key, nested, declare);
        }
        document_.read(key / "mutation", {}, [&](Parameters& mutation) {
            spec.heredity.rate = mutation.declare("rate", 0.0, {0, 1}, "the chance that a gene mutates");
            spec.heredity.sigma = mutation.declare("sigma", 0.2, {0, 1e6}, "the deviation of a mutation");
        });
        readComponents(key, spec);
        return kind;
    }

    void readComponents(const KeyPath& key, april::KindSpec& kind) {
        using enum april::Role;
        const auto readAll = [&](april::Role role, const std::string& list, std::vector<april::ComponentSpec>& specs) {
            for (const KeyPath& item : document_.items(key / list)) specs.push_back(readComponent(role, item));
        };
        names_.actuators.clear();
        readAll(Actuator, "actuators", kind.actuators);
        for (const april::ComponentSpec& actuator : kind.actuators) names_.actuators.push_back(actuator.name);
        readAll(Sensor, "sensors", kind.sensors);
        readAll(Reflex, "reflexes", kind.reflexes);
        if (!document_.keys(key / "brain").empty()) kind.brains.push_back(readComponent(Brain, key / "brain"));
    }

    april::ComponentSpec readComponent(april::Role role, const KeyPath& key) {
        constexpr std::array kRoleNames{"sensor", "reflex", "brain", "actuator"};
        april::ComponentSpec spec;
        document_.read(key, {}, [&](Parameters& values) {
            const std::string type = role == april::Role::Reflex ? values.declare("type", "rule", "what it is")
                                                                 : values.require<std::string>("type", "what it is");
            const april::ComponentMaker* make = catalogue_.find(role, type);
            if (!make) {
                throw ParameterError(
                    "type",
                    fmt::format("unknown {} '{}' ({}); {}", kRoleNames.at(static_cast<std::size_t>(role)), type,
                                whereTypesComeFrom(document_.request()), suggest(type, catalogue_.types(role))));
            }
            spec = (*make)(values, names_);
            spec.name = values.declare("name", type, "what a reflex and --set call it");
            spec.cost = values.declare("cost", spec.cost, {0, kMaxCost}, "added to the kind's cost");
        });
        return spec;
    }

    Document& document_;
    const april::Catalogue& catalogue_;
    april::Names names_;
    Blueprint blueprint_;
};

}  // namespace

Blueprint readBlueprint(Document& document, const april::Catalogue& catalogue, LoadedModel& model) {
    return BlueprintReader(document, catalogue).read(model);
}

}  // namespace orrery
