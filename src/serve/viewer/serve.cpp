#include <orrery/serve/serve.h>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include <orrery/run/live_run.h>

#include "run/run_json.h"
#include "run/wording.h"
#include "serve/viewer/viewer.h"

namespace orrery {
namespace {

using viewer::Clock;
using viewer::Order;

/// Without the runner's account of where it happened.
std::string firstCauseOf(const std::exception& failure) {
    try {
        std::rethrow_if_nested(failure);
    } catch (const std::exception& cause) {
        return causeOf(cause);
    }
    return causeOf(failure);
}

std::uint64_t firstSeedOf(const Timeline& timeline) { return Json::parse(timeline.scenario()).at("world").at("seed"); }

/// Runs one world after another at the pace that is asked for, and carries out the page's orders.
class Conductor {
public:
    static constexpr double kFirstSpeed = 10;

    Conductor(const ModelLoader& loader, const ServeRequest& request)
        : loader_(loader), request_(request), server_(request.address), viewer_(server_) {}

    RunResult conduct() {
        try {
            RunResult result = runFirst();
            for (int restarts = 1;; ++restarts) {
                if (request_.onRunLeft) request_.onRunLeft(result);
                if (!next_ || isStopping_) return result;
                RunOptions options = hooks();
                if (!options.out.empty()) options.out /= fmt::format("restarts/{}", restarts);
                result = run(*std::exchange(next_, std::nullopt), options);
            }
        } catch (const std::exception& failure) {
            viewer_.fail(firstCauseOf(failure));
            throw;
        }
    }

private:
    [[nodiscard]] bool isOfSavedRun() const {
        std::error_code none;
        return std::filesystem::is_directory(request_.model.file, none);
    }

    RunResult runFirst() {
        RunOptions options = hooks();
        ModelRequest model = request_.model;
        checkOutFolder(options.out);
        if (isOfSavedRun()) {
            return forkRun(loader_, {model.file, std::nullopt, model.settings, model.seed, model.ticks, model.threads},
                           options);
        }
        adoptEarlierRun(model, options);
        return run(loader_(model), options);
    }

    /// For one run.
    RunOptions hooks() {
        isNewRun_ = true;
        RunOptions options = request_.run;
        options.keepGoing = [this](Tick) { return !isStopping_ && !next_; };
        options.steer = [this](LiveRun& run) { steer(run); };
        options.onModel = [this](const LoadedModel& model) {
            playback_.waiting.clear();
            isNewRun_ ? viewer_.start(model) : viewer_.follow(model);
            if (request_.run.onModel) request_.run.onModel(model);
        };
        return options;
    }

    void begin(LiveRun& run) {
        run.relayBirths(&viewer_.births());
        playback_.folder = run.result().folder.string();
        playback_.ending.clear();
        steps_ = 0;
        if (std::exchange(isServing_, true)) return;
        playback_.seed = request_.model.seed.value_or(firstSeedOf(run.timeline()));
        server_.start();
        if (request_.onReady) request_.onReady(viewer_.link());
    }

    /// Returns when it is time for a tick, or to leave this run.
    void steer(LiveRun& run) {
        if (isStopping_ || next_) return;
        if (std::exchange(isNewRun_, false)) begin(run);
        const RunResult& result = run.result();
        if (result.ending != Ending::Unfinished) {
            playback_.ending = toString(result.ending);
            playback_.howItEnded = howItEnded(result);
            viewer_.refresh();
        } else if (!request_.model.ticks && result.ticks + 1 >= run.timeline().model().plan.ticks) {
            run.setTicks(2 * (result.ticks + 1));
        }
        while (true) {
            isStopping_ = request_.run.keepGoing && !request_.run.keepGoing(result.ticks);
            if (isStopping_) return;
            for (const Order& order : viewer_.takeOrders()) obey(order, run);
            if (next_) return;
            const Clock::time_point due = tickDue();
            viewer_.show(playback_, run.history(), due);
            const Clock::time_point now = Clock::now();
            if (now >= due) break;
            constexpr std::chrono::milliseconds kLongestSleep{50};
            viewer_.wait(std::min(due, now + kLongestSleep));
        }
        noteTick(Clock::now());
    }

    [[nodiscard]] Clock::time_point tickDue() const {
        if (!viewer_.hasBeenSeen() || !playback_.ending.empty()) return Clock::time_point::max();
        if (steps_ > 0) return {};
        return playback_.isPaused ? Clock::time_point::max() : lastTick_ + interval();
    }

    [[nodiscard]] Clock::duration interval() const {
        const std::chrono::duration<double> seconds(playback_.speed > 0 ? 1 / playback_.speed : 0);
        return std::chrono::duration_cast<Clock::duration>(seconds);
    }

    /// A tick that is a little late does not delay the next, but a world that has fallen behind does not rush.
    void noteTick(Clock::time_point now) {
        constexpr std::chrono::milliseconds kSlack{10};
        lastTick_ = std::clamp(lastTick_ + interval(), now - kSlack, now);
        steps_ = std::max(steps_ - 1, 0);
    }

    void obey(const Order& order, LiveRun& run) {
        viewer_.refresh();
        try {
            switch (order.verb) {
                case Order::Verb::Play:
                case Order::Verb::Pause:
                    playback_.isPaused = order.verb == Order::Verb::Pause;
                    steps_ = 0;
                    break;
                case Order::Verb::Step:
                    playback_.isPaused = true;
                    ++steps_;
                    break;
                case Order::Verb::Speed: playback_.speed = order.speed; break;
                case Order::Verb::Save: save(order, run); break;
                case Order::Verb::Set: set(order, run); break;
                case Order::Verb::Restart: restart(order, run); break;
            }
        } catch (const std::system_error&) {
            throw;
        } catch (const std::exception& refusal) {
            // A model that is built with a new value may throw anything, and the one that runs is unharmed.
            viewer_.refuse(order, refusal, order.verb == Order::Verb::Set && suitsNewWorld(order, run));
        }
    }

    void save(const Order& order, LiveRun& run) {
        // A run that is over has left its last snapshot.
        if (playback_.ending.empty() || !run.result().whyNotSaved.empty()) run.keepSnapshot();
        viewer_.answer(order, fmt::format("Saved tick {} in {}", grouped(run.result().ticks), playback_.folder));
    }

    static std::string settingOf(const Order& order, const LiveRun& run) {
        return viewer::settingFor(run.timeline().model(), order.name, order.value);
    }

    void set(const Order& order, LiveRun& run) {
        if (!playback_.ending.empty()) throw InputError("this run is over");
        run.change({settingOf(order, run)});
        edits_[order.name] = playback_.waiting[order.name] = order.value;
        viewer_.answer(order,
                       fmt::format("{} is {} after tick {}", order.name, order.value, grouped(run.result().ticks)));
    }

    /// The world that a restart would begin with.
    [[nodiscard]] ModelRequest requestFor(const Order& order, const LiveRun& run) const {
        ModelRequest model = request_.model;
        if (isOfSavedRun()) model.file /= "run.json";
        model.seed = order.seed.value_or(playback_.seed);
        for (const auto& [name, value] : edits_) model.settings.push_back(fmt::format("{}={}", name, value));
        if (!order.name.empty()) model.settings.push_back(settingOf(order, run));
        return model;
    }

    [[nodiscard]] LoadedModel build(const ModelRequest& model) const {
        LoadedModel loaded = loader_(model);
        static_cast<void>(Timeline(loaded));  // Its schedule may not fit the edits.
        return loaded;
    }

    /// It is tried without founders, which take long to make.
    [[nodiscard]] bool suitsNewWorld(const Order& order, const LiveRun& run) const {
        try {
            ModelRequest model = requestFor(order, run);
            model.needsFounders = false;
            static_cast<void>(build(model));
            return true;
        } catch (const std::exception&) {
            return false;
        }
    }

    /// The new world is built first, so that a refusal leaves the old one running.
    void restart(const Order& order, const LiveRun& run) {
        next_ = build(requestFor(order, run));
        playback_.seed = order.seed.value_or(playback_.seed);
        if (!order.name.empty()) edits_[order.name] = order.value;
    }

    const ModelLoader& loader_;
    const ServeRequest& request_;
    http::Server server_;
    viewer::Viewer viewer_;
    viewer::Playback playback_{.speed = kFirstSpeed};
    viewer::Edits edits_;  ///< All so far, with which a restart begins.
    std::optional<LoadedModel> next_;
    Clock::time_point lastTick_;
    int steps_ = 0;
    bool isNewRun_ = true;
    bool isServing_ = false;
    bool isStopping_ = false;
};

}  // namespace

RunResult serve(const ModelLoader& loader, const ServeRequest& request) { return Conductor(loader, request).conduct(); }

}  // namespace orrery
