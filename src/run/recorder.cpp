#include "run/recorder.h"

#include <fmt/core.h>

#include <algorithm>

#include <orrery/engine/spelling.h>
#include <orrery/run/model.h>

#include "run/files.h"

namespace orrery {
namespace {

/// A kind's name may be in quotes, as in a scenario.
std::string withoutQuotes(std::string name) {
    std::erase_if(name, [](char letter) { return letter == '"' || letter == '\''; });
    return name;
}

}  // namespace

Recorder::Recorder(const Simulation& simulation, std::span<const std::string> record)
    : simulation_(simulation), statistics_(simulation), history_(statistics_.series()) {
    std::vector<std::string> names;
    std::vector<std::pair<const Table*, std::string>> choices;
    for (const Table* table : simulation.all<Table>()) {
        for (const auto& column : table->columns()) choices.emplace_back(table, column->name());
        for (const NamedValue& value : table->namedValues()) choices.emplace_back(table, value.name);
    }
    names.reserve(choices.size());
    for (const auto& [table, column] : choices) names.push_back(table->name() + '.' + column);
    std::string kindBefore;
    for (const std::string& name : record) {
        auto found = std::ranges::find(names, name);
        if (found == names.end()) found = std::ranges::find(names, withoutQuotes(name));
        if (found == names.end()) found = std::ranges::find(names, fmt::format("{}.{}", kindBefore, name));
        if (found == names.end()) {
            throw InputError(fmt::format("--record: {}: unknown column; {}", name, suggest(name, names)));
        }
        const auto& [table, column] = choices[static_cast<std::size_t>(found - names.begin())];
        choose(*table, column);
        kindBefore = table->name();
    }
}

void Recorder::choose(const Table& table, const std::string& name) {
    const auto found = std::ranges::find(logs_, &table, &ActorLog::table);
    ActorLog& log = found == logs_.end() ? logs_.emplace_back() : *found;
    log.table = &table;
    const std::vector<TableCell> all = cellsOf(table);
    if (log.cells.empty()) log.cells.push_back(all.front());  // The id.
    const auto before = std::ssize(log.cells);
    for (const TableCell& cell : all) {
        if (cell.name != name && cell.column->name() != name) continue;
        if (std::ranges::count(log.cells.begin(), log.cells.begin() + before, cell.name, &TableCell::name) == 0) {
            log.cells.push_back(cell);
        }
    }
}

void Recorder::open(const std::filesystem::path& folder, const Archive* files) {
    stats_.emplace(folder / kStatsFile, statistics_.header(), files, simulation_.peers());
    for (ActorLog& log : logs_) {
        std::vector<std::string> header{"tick"};
        for (const TableCell& cell : log.cells) header.push_back(cell.name);
        log.file.emplace(folder / recordFileName(log.table->name()), header, files, simulation_.peers());
    }
}

void Recorder::record() {
    const Tick tick = simulation_.time();
    if (std::exchange(recorded_, tick) == tick) return;
    const std::span<const Number> values = statistics_.sample();
    stats_->addRow([&](CsvRows& csv) {
        csv.add(Number(tick));
        for (std::size_t i = 0; i < values.size(); ++i) {
            if (!statistics_.series()[i].inStatsCsv()) continue;
            if (isMissing(values[i])) {
                csv.addText("");
            } else {
                csv.add(values[i]);
            }
        }
    });
    history_.add(tick, values);
    for (ActorLog& log : logs_) addActors(*log.file, *log.table, log.cells, simulation_.workers(), tick);
}

void Recorder::flush() {
    stats_->flush();
    for (ActorLog& log : logs_) log.file->flush();
}

void Recorder::save(Archive& archive) const {
    if (recorded_) archive.put("tick", *recorded_);
    statistics_.save(archive.addGroup("statistics"));
    history_.save(archive.addGroup("history"));
}

void Recorder::load(const Archive& archive) {
    if (archive.has("tick")) recorded_ = archive.get<Tick>("tick");
    statistics_.load(archive.group("statistics"));
    history_ = History(statistics_.series());
    history_.load(archive.group("history"));
}

void Recorder::saveFiles(Archive& files) {
    stats_->save(files);
    for (ActorLog& log : logs_) log.file->save(files);
}

}  // namespace orrery
