#include "serve/game/dashboard.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <apollo/bw/population.h>

namespace orrery::game {
namespace {

/// Those in the default space, with their numeric properties.
viewer::Guest guestOf(const apollo::bw::Population& parts) {
    const auto stanceOf = [&parts](Row row) {
        const apollo::bw::Vector3 at = parts.position(row);
        return viewer::Guest::Stance{parts.space(row) == apollo::bw::Server::defaultSpace() ? at.x : NAN, at.z,
                                     90 - (parts.direction(row).z * (180 / std::numbers::pi_v<float>))};
    };
    viewer::Guest guest{parts.table, parts.type->name, {}, stanceOf};
    for (const apollo::bw::PropertyDef& property : parts.type->properties) {
        const AnyColumn* column = parts.columns[property.index];
        if (column != nullptr && property.type->isNumber()) guest.cells.push_back({property.name, column});
    }
    return guest;
}

}  // namespace

Dashboard::Dashboard(http::Server& web, std::string name, StateFolder state, double ticksPerSecond)
    : viewer_(web, "/operator/"),
      name_(std::move(name)),
      state_(std::move(state)),
      playback_{.speed = ticksPerSecond, .folder = state_.path.string(), .isGame = true} {}

void Dashboard::addMeasures(Simulation& world) {
    const std::size_t ofWorld = world.measures().size();
    const Vitals& before = reading_.before;
    const Vitals& after = reading_.after;
    const auto kilobytesASecond = [this](std::uint64_t bytes) {
        return static_cast<double>(bytes) / 1000 / reading_.seconds;
    };
    world.addMeasure("Tick time (ms)", [&] {
        return 1000 * (after.tickSeconds - before.tickSeconds) / static_cast<double>(after.ticks - before.ticks);
    });
    world.addMeasure("Longest tick (ms)", [this] { return 1000 * reading_.longestTick; });
    world.addMeasure("Clients", [&] { return after.server.clients; });
    world.addMeasure("Base entities", [&] { return after.server.bases; });
    world.addMeasure("Cell entities", [&] { return after.server.cells; });
    world.addMeasure("Sent (kB/s)", [&, kilobytesASecond] {
        return kilobytesASecond(after.sessions.bytesSent - before.sessions.bytesSent);
    });
    world.addMeasure("Received (kB/s)", [&, kilobytesASecond] {
        return kilobytesASecond(after.sessions.bytesReceived - before.sessions.bytesReceived);
    });
    world.addMeasure("Script errors", [&] { return after.errors(); });
    playback_.serverMeasures = world.measures().size() - ofWorld;
}

void Dashboard::follow(const LoadedModel& model) {
    if (charts_ && charts_->world == model.simulation) return;
    LoadedModel shown = model;
    shown.name = name_;
    auto charts = std::make_unique<Charts>(model.simulation);
    if (charts_ && !charts_->history.points().empty() && charts_->statistics.header() == charts->statistics.header()) {
        Archive past;
        charts_->history.save(past);
        charts->history.load(past);
        viewer_.follow(shown);
    } else {
        viewer_.start(shown);
    }
    charts_ = std::move(charts);
    playback_.waiting.clear();
}

void Dashboard::note(const LoadedModel& model, const Vitals& vitals, double seconds) {
    reading_.longestTick = std::max(reading_.longestTick, seconds);
    if (static_cast<double>(vitals.ticks - reading_.after.ticks) < playback_.speed) return;
    const Clock::time_point now = Clock::now();
    reading_.seconds = std::chrono::duration<double>(now - std::exchange(readAt_, now)).count();
    reading_.before = std::exchange(reading_.after, vitals);
    charts_->history.add(model.simulation->time(), charts_->statistics.sample());
    reading_.longestTick = 0;
}

template <class Deed>
void Dashboard::answer(const viewer::Order& order, const Deed& deed) {
    viewer_.refresh();
    try {
        viewer_.answer(order, deed());
    } catch (const std::exception& refusal) {
        viewer_.refuse(order, refusal);
    }
}

/// A type is in the legend from when it first has a cell part.
void Dashboard::inviteNewTypes(const apollo::bw::Server& server) {
    isInvited_.resize(server.populations().size());
    for (const apollo::bw::Population& parts : server.populations()) {
        if (parts.type->isActor || parts.table == nullptr || parts.table->count() == 0 || isInvited_[parts.type->id])
            continue;
        isInvited_[parts.type->id] = true;
        viewer_.invite(guestOf(parts));
    }
}

void Dashboard::serve(Habitat& habitat, apollo::bw::Server& server, Clock::time_point idleUntil) {
    inviteNewTypes(server);
    for (const viewer::Order& order : viewer_.takeOrders()) {
        if (order.verb == viewer::Order::Verb::Save) {
            saves_.emplace_back(order, server.startSave());
        } else {
            answer(order, [&] { return edit(order, habitat); });
        }
    }
    std::erase_if(saves_, [&](auto& save) {
        if (save.second.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
        answer(save.first, [&] { return state_.sayIsSaved("Saved the game", save.second.get()); });
        return true;
    });
    viewer_.show(playback_, charts_->history, idleUntil);
}

std::string Dashboard::edit(const viewer::Order& order, Habitat& habitat) {
    if (order.verb != viewer::Order::Verb::Set) throw InputError("a game keeps its own time");
    habitat.edit(viewer::settingFor(habitat.model(), order.name, order.value));
    playback_.waiting[order.name] = order.value;
    return fmt::format("{} is {} until the server stops; the scenario is read at each start", order.name, order.value);
}

}  // namespace orrery::game
