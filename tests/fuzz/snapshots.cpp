// Saved state, layer by layer: the file, its directory, and the values that each kind of world loads.

#include <algorithm>
#include <array>
#include <cstring>
#include <map>

#include <orrery/engine/archive_file.h>
#include <orrery/run/run.h>
#include <orrery/run/timeline.h>

#include "april/burrow.h"
#include "fuzz/target.h"
#include "models/epidemic.h"
#include "models/flocking.h"
#include "models/schelling.h"
#include "models/wolf_sheep.h"
#include "support/damage.h"

namespace fuzz {
namespace {

using orrery::Archive;
using orrery::ArchiveError;

std::size_t countValues(const Archive& archive) {
    std::size_t count = archive.names().size();
    for (const std::string& name : archive.groupNames()) count += countValues(archive.group(name));
    return count;
}

/// Reads an input as changes to the values of a sound archive, so that every try gets past checksums and names.
class Damage {
public:
    Damage(const std::string& input, const Archive& sound) {
        const std::size_t values = countValues(sound);
        for (std::size_t at = 0; at < input.size(); at += sizeof(Blow)) {
            Blow blow{};
            std::memcpy(&blow, &input[at], std::min(sizeof blow, input.size() - at));
            blows_.emplace(blow.value % values, blow);
        }
        copy(sound, archive_);
    }

    [[nodiscard]] const Archive& archive() const { return archive_; }

private:
    /// Any other number stands for the first.
    enum class Way : std::uint8_t { OverwriteNumber, Unaligned, Cut, Append, Drop };
    struct Blow {
        std::uint16_t value;
        std::uint16_t place;
        Way way;
        std::uint8_t extraBytes;
        std::array<std::byte, 8> bytes;
    };

    /// False if the value is to be left out.
    static bool strike(const Blow& blow, std::vector<std::byte>& bytes, std::size_t width) {
        std::size_t at = blow.place % std::max<std::size_t>(bytes.size(), 1);
        if (blow.way != Way::Unaligned) at -= at % width;
        if (blow.way == Way::Append) at = bytes.size();
        if (blow.way == Way::Append || blow.way == Way::Cut) bytes.resize(blow.way == Way::Cut ? at : at + width);
        const std::size_t size = 1 + (blow.extraBytes % blow.bytes.size());
        std::copy_n(blow.bytes.begin(), std::min(size, bytes.size() - at), bytes.begin() + at);
        return blow.way != Way::Drop;
    }

    void copy(const Archive& from, Archive& to) {
        for (const std::string& name : from.names()) {
            const orrery::ValueType type = from.type(name);
            std::vector<std::byte> bytes(from.count(name, type) * sizeOf(type));
            from.fillBytes(name, type, bytes);
            const auto [first, last] = blows_.equal_range(copied_++);
            if (std::all_of(first, last, [&](const auto& blow) { return strike(blow.second, bytes, sizeOf(type)); })) {
                to.putBytes(name, type, bytes);
            }
        }
        for (const std::string& name : from.groupNames()) copy(from.group(name), to.addGroup(name));
    }

    std::multimap<std::size_t, Blow> blows_;
    std::size_t copied_ = 0;
    Archive archive_;
};

Archive sound;

/// One blow at each value.
Inputs someBlows() {
    Inputs blows;
    for (std::size_t value = 0; value < countValues(sound); ++value)
        blows.push_back({static_cast<char>(value), 0, 0, 0, 0, 0, 3, 0, 0, 0, 0, 0, 0, 0});
    return blows;
}

Archive sample() {
    Archive archive;
    archive.put("name", "sample");
    archive.addGroup("a").addGroup("b").put("large", std::vector<double>(600, 0.5));
    return archive;
}

Inputs anArchiveFile() {
    writeArchive(sample(), "file", orrery::Workers(1));
    return {contentsOf("file")};
}

void readArchiveFile(std::string bytes) {
    orrery::mendChecksums(bytes);
    write("file", bytes);
    static_cast<void>(orrery::readArchive("file", 1).digest());
}

Inputs aDirectory() {
    const Archive archive = sample();
    const orrery::ArchiveDirectory directory(archive);
    const std::span<const std::byte> bytes = directory.pieces().front();
    return {{reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
}

void readDirectory(const std::string& bytes) {
    const auto zeros = [](std::uint64_t size) {
        if (size > 10'000) throw ArchiveError("there are no such blocks");
        return [](std::size_t, std::span<std::byte> value) { std::ranges::fill(value, std::byte{}); };
    };
    static_cast<void>(orrery::ArchiveDirectory::decode(std::as_bytes(std::span(bytes)), zeros).digest());
}

/// State that is accepted must run, keep its energy, and be saved again.
Target stateOf(const std::string& name, const orrery::ModelLoader& loader, orrery::ModelRequest request) {
    static orrery::ModelRequest empty{.threads = 1, .needsFounders = false};
    request.threads = 1;
    const auto prepare = [=] {
        const orrery::LoadedModel model = loader(request);
        empty.scenario = model.scenario;
        for (int tick = 0; tick < 3; ++tick) model.simulation->advance();
        model.simulation->save(sound);
        sound.copyWhatIsLent();
        return someBlows();
    };
    const auto read = [=](const std::string& input) {
        const orrery::LoadedModel model = loader(empty);
        model.simulation->load(Damage(input, sound).archive());
        for (int tick = 0; tick < 3; ++tick) model.simulation->advance();
        model.simulation->audit();
        Archive again;
        model.simulation->save(again);
    };
    // A model's own numbers may be anything, so its tick may be refused a move to NaN.
    return {name, prepare, refusing<ArchiveError, std::invalid_argument>(read)};
}

template <class Model>
Target stateOf(const std::string& name, const Inputs& settings) {
    return stateOf(name, orrery::loaderOf(name, orrery::BuildModel(orrery::build<Model>)), {.settings = settings});
}

constexpr const char* kSnapshot = "run/snapshots/000000004.snap";

Inputs aRunsSnapshot() {
    // A thin world has a small picture in its report.
    orrery::run(load(tinyMeadow({"world.size=[60, 1]", "schedule=[{ at = 5, seed = 2 }]"})),
                {.out = "run", .every = 1, .record = {"grazer.x"}, .lineage = orrery::LineageScope::Ancestors});
    std::filesystem::rename(kSnapshot, "sound.snap");
    sound = orrery::readArchive("sound.snap", 1);
    return someBlows();
}

void forkSnapshot(const std::string& input) {
    writeArchive(Damage(input, sound).archive(), kSnapshot, orrery::Workers(1));
    std::filesystem::remove_all("fork");
    orrery::forkRun(load, {.from = "run", .ticks = 6, .threads = 1}, {.out = "fork"});
}

void advance(april::World& world, int ticks) {
    world.start();
    for (int tick = 0; tick < ticks; ++tick) world.advance();
    world.stop();
    world.simulation().audit();
}

Inputs aBurrow() {
    april::saving::registerBurrows();
    const april::Ref<april::World> world = april::saving::burrow();
    advance(*world, 12);
    std::string error;
    require(world->saveAsStg("sound.snap", error), "a burrow is saved");
    sound = orrery::readArchive("sound.snap", 1);
    return someBlows();
}

void loadBurrow(const std::string& input) {
    const auto world = april::adopt(april::World::fromStg(Damage(input, sound).archive()));
    if (!world) return;
    advance(*world, 2);
    april::AprilLibrary::remWorld(world);
}

}  // namespace

std::vector<Target> snapshotTargets() {
    return {
        {"archive_file", anArchiveFile, refusing<ArchiveError>(readArchiveFile)},
        {"archive_directory", aDirectory, refusing<ArchiveError>(readDirectory)},
        {"run_snapshot", aRunsSnapshot, refusing<orrery::InputError>(forkSnapshot)},
        {"april_archive", aBurrow, loadBurrow},
        stateOf("meadow_state", load, tinyMeadow()),
        stateOf<examples::WolfSheep>("grid_state", {"side=5", "sheep.count=8", "wolves.count=3"}),
        stateOf<examples::Schelling>("occupancy_state", {"side=5", "population=12"}),
        stateOf<examples::Flocking>("plane_state", {"side=20", "population=8"}),
        stateOf<examples::Epidemic>("network_state", {"population=12", "contacts=4", "lockdown.day=5"}),
    };
}

}  // namespace fuzz
