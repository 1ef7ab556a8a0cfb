#include "run/sweep/folder.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <system_error>

#include <orrery/run/run.h>

#include "run/csv_file.h"
#include "run/files.h"
#include "run/report/sweep_report.h"
#include "run/run_folder.h"
#include "run/sweep/number.h"

namespace orrery {
namespace {

namespace fs = std::filesystem;
using SweepJson = nlohmann::ordered_json;

constexpr const char* kLockFile = ".locks";
constexpr const char* kRowFile = "row.json";

/// Discarded if the file is missing or is no JSON.
SweepJson readSweepJson(const fs::path& file) {
    constexpr std::size_t kMaxBytes = std::size_t{1} << 26;
    return SweepJson::parse(fs::is_regular_file(file) ? readFile(file, kMaxBytes) : "", nullptr, false);
}

std::string asText(const SweepJson& json) {
    return json.dump(1, ' ', false, SweepJson::error_handler_t::replace) + '\n';
}

SweepJson objectOf(const Cells& cells) {
    SweepJson object = SweepJson::object();
    for (const auto& [name, cell] : cells) object[name] = cell;
    return object;
}

Cells cellsOf(const SweepJson& object) {
    Cells cells;
    for (const auto& [name, cell] : object.items())
        cells.emplace_back(name, cell.is_string() ? cell.get<std::string>() : "");
    return cells;
}

/// Runs may have different statistics, or none; each gets a column in the order first seen.
std::string runsCsv(const SweepRows& rows) {
    std::string header = "run";
    std::vector<std::string> lines;
    for (const auto& [run, row] : rows) lines.push_back(std::to_string(run));
    for (const auto part : {&SweepRow::labels, &SweepRow::outcome, &SweepRow::statistics}) {
        for (const std::string& name : namesIn(rows, part)) {
            header += ',' + csvText(name);
            auto line = lines.begin();
            for (const auto& [run, row] : rows) {
                const auto found = std::ranges::find(row.*part, name, &Cells::value_type::first);
                const std::string cell = found == (row.*part).end() ? "" : found->second;
                *line++ += ',' + (readNumber<double>(cell) ? cell : csvText(cell));
            }
        }
    }
    lines.insert(lines.begin(), header);
    return fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace

std::string SweepRow::outcomeOf(const std::string& name) const {
    const auto found = std::ranges::find(outcome, name, &Cells::value_type::first);
    return found == outcome.end() ? "" : found->second;
}

std::vector<std::string> namesIn(const SweepRows& rows, Cells SweepRow::* part) {
    std::vector<std::string> names;
    for (const auto& [run, row] : rows) {
        for (const auto& [name, cell] : row.*part) {
            if (std::ranges::count(names, name) == 0) names.push_back(name);
        }
    }
    return names;
}

void SweepFolder::check(const fs::path& path) {
    if (path.empty()) throw InputError("--out: a sweep needs a folder");
    if (!fs::exists(path / kLockFile) && !fs::exists(path / kSweepFile)) checkOutFolder(path);
}

SweepFolder::SweepFolder(fs::path path, const Cells& plan, std::uint64_t runs) : path_(std::move(path)), runs_(runs) {
    std::error_code error;
    fs::create_directories(path_, error);
    locks_ = open((path_ / kLockFile).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (locks_ < 0) throw InputError(fmt::format("{}: {}", path_.string(), std::generic_category().message(errno)));
    try {
        SweepJson wanted = objectOf(plan);
        wanted["runs"] = runs;
        lock(0, F_OFD_SETLKW, F_WRLCK);
        if (!fs::exists(path_ / kSweepFile)) replaceFile(path_ / kSweepFile, asText(wanted));
        release(0);
        const SweepJson found = readSweepJson(path_ / kSweepFile);
        for (const auto& [name, value] : wanted.items()) {
            if (found.is_object() && asText(found.value(name, SweepJson())) == asText(value)) continue;
            throw InputError(
                fmt::format("{} holds another sweep, which differs in its {}; give a new --out", path_.string(), name));
        }
    } catch (...) {
        close(locks_);
        throw;
    }
}

SweepFolder::~SweepFolder() { close(locks_); }

fs::path SweepFolder::folderOf(const fs::path& path, std::uint64_t run, std::uint64_t runs) {
    return path / fmt::format("run-{:0{}}", run, std::max<std::size_t>(4, std::to_string(runs).size()));
}

bool SweepFolder::lock(std::uint64_t byte, int command, int type) const {
    struct flock range{};
    range.l_type = static_cast<short>(type);
    range.l_start = static_cast<off_t>(byte);
    range.l_len = 1;
    if (TEMP_FAILURE_RETRY(fcntl(locks_, command, &range)) == 0) return true;
    if (errno == EAGAIN || errno == EACCES) return false;
    throw std::system_error(errno, std::generic_category(), "cannot lock " + (path_ / kLockFile).string());
}

bool SweepFolder::claim(std::uint64_t run) const { return lock(run, F_OFD_SETLK, F_WRLCK); }

void SweepFolder::release(std::uint64_t run) const { lock(run, F_OFD_SETLK, F_UNLCK); }

std::optional<SweepRow> SweepFolder::readRow(const fs::path& folder) {
    SweepJson json = readSweepJson(folder / kRowFile);
    if (!json.is_object()) return std::nullopt;
    return SweepRow{cellsOf(json["labels"]), cellsOf(json["outcome"]), cellsOf(json["statistics"])};
}

void SweepFolder::write(std::uint64_t run, const SweepRow& row) const {
    fs::create_directories(folderOf(run));
    replaceFile(folderOf(run) / kRowFile, asText({{"labels", objectOf(row.labels)},
                                                  {"outcome", objectOf(row.outcome)},
                                                  {"statistics", objectOf(row.statistics)}}));
}

std::optional<std::vector<std::pair<fs::path, SweepRow>>> SweepFolder::readFinished(const fs::path& path) {
    const SweepJson plan = readSweepJson(path / kSweepFile);
    if (!plan.is_object() || !plan.value("runs", SweepJson()).is_number_unsigned() || plan["runs"] == 0)
        return std::nullopt;
    const auto runs = plan["runs"].get<std::uint64_t>();
    std::vector<std::pair<fs::path, SweepRow>> finished;
    for (std::uint64_t run = 1; run <= runs; ++run) {
        const fs::path folder = folderOf(path, run, runs);
        const std::optional<SweepRow> row = readRow(folder);
        if (!row)
            throw InputError(
                fmt::format("--from: {} is not done; repeat that sweep's command to finish it", folder.string()));
        finished.emplace_back(folder, *row);
    }
    return finished;
}

void SweepFolder::summarise(const std::string& name) const {
    lock(0, F_OFD_SETLKW, F_WRLCK);
    SweepRows rows;
    for (std::uint64_t run = 1; run <= runs_; ++run) {
        if (std::optional<SweepRow> row = read(run)) rows.emplace(run, std::move(*row));
    }
    replaceFile(path_ / "runs.csv", runsCsv(rows));
    replaceFile(path_ / "report.html", sweepPage(name, rows, runs_));
    release(0);
}

}  // namespace orrery
