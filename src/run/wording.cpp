#include "run/wording.h"

#include <fmt/format.h>

#include <cmath>

#include <orrery/space/bounds.h>

namespace orrery {

std::string grouped(std::uint64_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string compact(double value, int digits) {
    for (const char* suffix : {"", "k", "M", "G", "T", "P"}) {
        if (std::abs(value) < 1000 - (0.5 * std::pow(10, 3 - digits))) {
            return fmt::format("{:.{}g}{}", value + 0.0, digits, suffix);
        }
        value /= 1000;
    }
    return fmt::format("{:.{}g}", value * 1e18, digits);
}

std::string timeSpan(double seconds) {
    if (seconds < 0.9995) return fmt::format("{:.3g} ms", seconds * 1000);
    if (seconds < 60) return fmt::format("{:.1f} s", seconds);
    const double minutes = std::floor(seconds / 60);
    if (minutes < 60) return fmt::format("{:.0f} min {:02.0f} s", minutes, std::floor(seconds - (minutes * 60)));
    return fmt::format("{:.0f} h {:02.0f} min", std::floor(minutes / 60), std::fmod(minutes, 60));
}

std::string howItEnded(const RunResult& result) {
    const std::string tick = grouped(result.ticks);
    switch (result.ending) {
        case Ending::Completed: return fmt::format("Completed {} tick{}", tick, result.ticks == 1 ? "" : "s");
        case Ending::Finished: return fmt::format("Finished at tick {}: {}", tick, result.reason);
        case Ending::Extinct: return fmt::format("Extinct at tick {}", tick);
        case Ending::Failed:
            return fmt::format("Failed at tick {}: {}", tick, result.reason.substr(0, result.reason.find('\n')));
        default: return fmt::format("Interrupted at tick {}", tick);
    }
}

std::string causeOf(const std::exception& failure) {
    return dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ? "there is not enough memory" : failure.what();
}

std::string fateOf(const Population& population) {
    return population.extinctAt ? "extinct at tick " + grouped(*population.extinctAt)
                                : "from " + grouped(population.founders);
}

std::string sizeOf(const Simulation& simulation) {
    const std::vector<Area*> areas = simulation.all<Area>();
    if (areas.empty()) return "";
    return fmt::format("{} × {} cells", grouped(areas[0]->bounds().width), grouped(areas[0]->bounds().height));
}

}  // namespace orrery
