// Saves and loads the meadow as a run does: bench/snapshots FOLDER [SIDE [TICKS]]. The folder is on the disk to
// measure.

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <string>

#include <orrery/engine/archive_file.h>
#include <orrery/run/timeline.h>
#include <orrery/scenario/scenario.h>

namespace {

constexpr double kTargetSeconds = 1;
constexpr int kTargetSide = 2560;

/// `tidy` runs before each try, off the clock.
template <class Work, class Tidy>
double medianOfFive(const Work& work, const Tidy& tidy) {
    std::array<double, 5> seconds{};
    for (double& taken : seconds) {
        tidy();
        const auto start = std::chrono::steady_clock::now();
        work();
        taken = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    std::ranges::sort(seconds);
    return seconds[2];
}

/// What the disk allows: the same bytes, written and synced with nothing else to do.
double plainWriteSeconds(const std::filesystem::path& file) {
    std::string bytes(std::filesystem::file_size(file), '\0');
    std::ifstream(file, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(bytes.size()));
    const auto writeAll = [&] {
        std::ofstream(file, std::ios::binary).write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
        const int descriptor = open(file.c_str(), O_WRONLY);
        if (fsync(descriptor) != 0 || close(descriptor) != 0) throw std::runtime_error("cannot sync the file");
    };
    return medianOfFive(writeAll, [&] { std::filesystem::remove(file); });
}

void measureSnapshots(const std::filesystem::path& file, int side, orrery::Tick ticks) {
    const std::string size = "world.size=[" + std::to_string(side) + "," + std::to_string(side) + "]";
    orrery::Timeline timeline(orrery::loadScenario({.file = MEADOW, .settings = {size}}));
    while (timeline.simulation().time() < ticks) timeline.advance();
    std::size_t actors = 0;
    for (const orrery::Table* table : timeline.simulation().all<orrery::Table>()) actors += table->count();

    const auto save = [&] {
        orrery::Archive archive;
        timeline.save(archive);
        orrery::writeArchive(archive, file, timeline.simulation().workers());
    };
    // Loading builds the model, checks every checksum, fills the model, audits it and compares its digest.
    std::optional<orrery::Timeline> loaded;
    const auto load = [&] {
        loaded.emplace(timeline.model().loader, orrery::ModelRequest{}, orrery::readArchive(file));
    };
    const double saving = medianOfFive(save, [] {});
    const double loading = medianOfFive(load, [&] { loaded.reset(); });
    loaded.reset();

    const auto verdict = [&](double seconds) {
        if (side != kTargetSide) return "";
        return seconds <= kTargetSeconds ? "; at most 1 s is met" : "; at most 1 s is MISSED";
    };
    std::printf("snapshot at side %d, tick %zu: %zu actors in %.1f MB\n", side, static_cast<std::size_t>(ticks), actors,
                static_cast<double>(std::filesystem::file_size(file)) / 1e6);
    std::printf("  save %.3f s (a plain write and fsync of the file: %.3f s)%s\n", saving, plainWriteSeconds(file),
                verdict(saving));
    std::printf("  load %.3f s%s\n", loading, verdict(loading));
    std::filesystem::remove(file);
}

}  // namespace

int main(int argc, char** argv) try {
    const std::filesystem::path file = std::filesystem::path(argc > 1 ? argv[1] : ".") / "bench.snap";
    if (argc > 2) {
        measureSnapshots(file, std::stoi(argv[2]), argc > 3 ? std::stoull(argv[3]) : 100);
    } else {
        for (const int side : {256, kTargetSide}) measureSnapshots(file, side, 100);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
