#include "serve/viewer/viewer.h"

#include <fmt/format.h>

#include <algorithm>

#include <orrery/engine/mind.h>

#include "run/report/chart_choice.h"
#include "serve/http/token.h"
#include "serve/viewer/camera.h"
#include "serve/viewer/page.h"
#include "serve/viewer/portrait.h"

namespace orrery::viewer {
namespace {

using namespace std::chrono_literals;

constexpr http::CloseCode kWrongToken{4001};
constexpr http::CloseCode kWorldFailed{4002};
constexpr auto kFrameInterval = 30ms;
constexpr auto kChartInterval = 250ms;
constexpr auto kLookInterval = 5ms;
/// Unanswered, which covers a slow line. A page that draws nothing, such as a hidden tab, gets nothing more.
constexpr std::uint64_t kMaxFramesUnderWay = 3;

/// Brings the charts of the last `count` series to the top.
void putFirst(std::vector<Chart>& charts, const History& history, std::size_t count) {
    std::ranges::stable_partition(charts, [&](const Chart& chart) {
        return !chart.lines.empty() && chart.lines[0].series + count >= history.series().size();
    });
}

}  // namespace

struct Viewer::Watcher {
    /// What a frame was made from.
    struct Moment {
        std::uint64_t edition = 0;
        std::uint64_t views = 0;
        Tick tick = 0;

        bool operator==(const Moment&) const = default;
    };

    /// What starts again with each run.
    struct OfRun {
        Camera camera;
        Portrait portrait;
        ChartFeed statistics;
        ChartFeed genes;
    };

    [[nodiscard]] bool isReady(Clock::time_point now) {
        return now >= shownAt + kFrameInterval && frames < seat.acks + kMaxFramesUnderWay &&
               seat.socket->queuedBytes() == 0 && bytes.left(now) > 0;
    }

    Gallery::Seat seat;
    OfRun run;
    std::vector<Json> answers;
    Moment shown;
    std::uint64_t frames = 0;
    RateLimit bytes{kBytesPerSecond, kBytesPerSecond / 20};
    Clock::time_point shownAt;
    Clock::time_point chartedAt;
    Clock::duration cost{};  ///< Of its last frame.
};

Viewer::Viewer(http::Server& server, const std::string& path) {
    const std::string token = http::newToken();
    // After the #, a browser keeps it to itself.
    link_ = fmt::format("{}{}#token={}", server.url(), path.substr(1), token);
    server.addPage(path, [path](const http::Request& request) { return pageFile(request.path.substr(path.size())); });
    const auto admit = [token, gallery = gallery_](const http::Request& request,
                                                   const std::shared_ptr<http::Socket>& socket) {
        const bool isRight = http::isToken(request.parameter("token").value_or(""), token);
        if (!isRight) socket->close(kWrongToken, "the token is wrong");
        return isRight ? gallery->seat(socket) : nullptr;
    };
    server.addSocket(path + "watch", {.connections = kMaxWatchers}, admit);
}

Viewer::~Viewer() = default;

void Viewer::start(const LoadedModel& model) {
    ++run_;
    atlas_.forget();
    families_.start(model.simulation);
    for (auto& [number, watcher] : watchers_) {
        watcher->run = {};
        watcher->seat.view.followed = kNoId;
    }
    follow(model);
    genes_.emplace(atlas_);
}

void Viewer::follow(const LoadedModel& model) {
    model_.name = model.name;
    model_.simulation = model.simulation;
    model_.parameters = model.parameters;
    survey();
    tapFollowed();
}

void Viewer::invite(Guest guest) {
    atlas_.invite(std::move(guest));
    survey();
}

void Viewer::survey() {
    families_.follow(model_.simulation);
    atlas_.survey(*model_.simulation);
    refresh();
}

void Viewer::tapFollowed() {
    std::vector<Id> ids;
    for (const auto& [number, watcher] : watchers_) {
        if (watcher->run.portrait.mayLive()) ids.push_back(watcher->run.portrait.id());
    }
    for (MindReader* reader : model_.simulation->all<MindReader>()) reader->watch(ids);
}

std::vector<Order> Viewer::takeOrders() {
    if (!gallery_->hasNews()) return {};
    Gallery::News news = gallery_->takeNews();
    std::erase_if(watchers_, [&](const auto& entry) { return !news.seats.contains(entry.first); });
    for (auto& [number, seat] : news.seats) {
        std::unique_ptr<Watcher>& watcher = watchers_[number];
        if (!watcher) watcher = std::make_unique<Watcher>();
        if (seat.views != watcher->seat.views && seat.view.followed != watcher->run.portrait.id()) {
            watcher->run.portrait = Portrait(seat.view.followed, families_);
        }
        watcher->seat = std::move(seat);
    }
    tapFollowed();
    nextLook_ = {};
    return std::move(news.orders);
}

void Viewer::answer(const Order& order, std::string text) {
    tell(order, {{"text", std::move(text)}, {"refused", false}});
}

void Viewer::refuse(const Order& order, const std::exception& refusal, bool suitsNewWorld) {
    tell(order, {{"text", reasonIn(refusal.what(), order)}, {"refused", true}, {"suitsNewWorld", suitsNewWorld}});
}

void Viewer::tell(const Order& order, Json answer) {
    constexpr std::size_t kMaxAnswers = 16;
    const auto found = watchers_.find(order.from);
    if (found == watchers_.end() || found->second->answers.size() >= kMaxAnswers) return;
    answer["name"] = order.name;
    found->second->answers.push_back(std::move(answer));
}

bool Viewer::isBehind(const Watcher& watcher) const {
    return watcher.shown != Watcher::Moment{edition_, watcher.seat.views, model_.simulation->time()};
}

void Viewer::show(const Playback& playback, const History& history, Clock::time_point idleUntil) {
    families_.tidy();
    for (Clock::time_point now = Clock::now(); now >= nextLook_;) {
        Watcher* next = nullptr;
        for (const auto& [number, watcher] : watchers_) {
            if (!isBehind(*watcher) || !watcher->isReady(now)) continue;
            if (next == nullptr || watcher->shownAt < next->shownAt) next = watcher.get();
        }
        const bool isIdle = next != nullptr && now + next->cost < idleUntil;
        if (next == nullptr || (!isIdle && time_.left(now) <= 0)) {
            nextLook_ = now + kLookInterval;
            return;
        }
        std::string frame = frameFor(*next, playback, history);
        next->bytes.charge(static_cast<double>(frame.size()));
        next->seat.socket->send(std::move(frame));
        next->shown = {edition_, next->seat.views, model_.simulation->time()};
        ++next->frames;
        hasBeenSeen_ = true;
        next->shownAt = std::exchange(now, Clock::now());
        next->cost = now - next->shownAt;
        if (!isIdle) time_.charge(std::chrono::duration<double>(next->cost).count());
    }
}

void Viewer::wait(Clock::time_point until) {
    const auto isOwed = [&](const auto& entry) { return isBehind(*entry.second); };
    gallery_->waitForNews(std::ranges::any_of(watchers_, isOwed) ? std::min(until, nextLook_) : until);
}

std::string Viewer::frameFor(Watcher& watcher, const Playback& playback, const History& history) {
    if (atlas_.isStale()) survey();
    Frame frame;
    frame.head["status"] = statusOf(playback);
    frame.head["answers"] = std::exchange(watcher.answers, {});
    if (watcher.shown.edition != edition_) frame.head["world"] = describeWorld(model_, atlas_, playback.waiting);
    Portrait& portrait = watcher.run.portrait;
    if (portrait.id() != kNoId) frame.head["actor"] = portrait.paint(atlas_, families_, frame);
    frame.head["picture"] = watcher.run.camera.shoot(portrait.tracked(watcher.seat.view), atlas_, families_, frame);

    const Clock::time_point now = Clock::now();
    if (now >= genesDue_) {
        genes_->sample(atlas_);
        genesDue_ = now + kChartInterval;
    }
    if (now >= watcher.chartedAt + kChartInterval || playback.isPaused || !playback.ending.empty()) {
        watcher.chartedAt = now;
        std::vector<Chart> charts = chooseCharts(*model_.simulation, history);
        putFirst(charts, history, playback.serverMeasures);
        frame.head["statistics"] = watcher.run.statistics.news(history, charts, frame);
        frame.head["genes"] = watcher.run.genes.news(genes_->history(), genes_->charts(), frame);
    }
    return frame.bytes();
}

Json Viewer::statusOf(const Playback& playback) const {
    Json counts = Json::array();
    for (const Atlas::Kind& kind : atlas_.kinds()) counts.push_back(kind.table->count());
    return {{"run", run_},
            {"seed", std::to_string(playback.seed)},
            {"tick", model_.simulation->time()},
            {"nextId", model_.simulation->nextId()},
            {"counts", counts},
            {"paused", playback.isPaused},
            {"speed", playback.speed},
            {"ending", playback.ending},
            {"howItEnded", playback.howItEnded},
            {"folder", playback.folder},
            {"isGame", playback.isGame}};
}

void Viewer::fail(const std::string& reason) {
    const std::string message(withoutTraceback(reason));
    for (const auto& [number, watcher] : watchers_) watcher->seat.socket->close(kWorldFailed, message);
}

}  // namespace orrery::viewer
