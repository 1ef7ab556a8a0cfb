#include "apollo/bw/server/saves.h"

#include <chrono>

#include "apollo/bw/server/realm.h"

namespace apollo::bw {

template <class Step>
auto Saves::orGiveUp(const Step& step) {
    try {
        return step();
    } catch (...) {
        for (std::promise<std::string>& asker : save_->askers) asker.set_exception(std::current_exception());
        save_.reset();
        throw;
    }
}

void Saves::begin(bool askFirst, const std::function<void()>& prepare) {
    realm_.persistence.forgetTrouble();
    if (prepare) prepare();
    begunAt_ = realm_.time();
    save_.emplace(Save{std::exchange(askers_, {})});
    orGiveUp([&] {
        save_->batch = realm_.persistence.writeAll(askFirst);
        if (realm_.options.takeWorld) save_->writeWorld = realm_.options.takeWorld();
    });
}

std::optional<std::string> Saves::proceed(bool waits) {
    const bool hasEnded = orGiveUp([&] {
        if (!save_->written.valid()) {
            waits ? realm_.persistence.flush() : realm_.persistence.tryToFlush();
            if (!realm_.persistence.hasStored(save_->batch)) return false;
            save_->shortfall = realm_.persistence.shortfall();
            // The copy of the world is freed there too.
            save_->written = realm_.launch([write = std::move(save_->writeWorld)]() mutable {
                if (write) std::exchange(write, {})();
            });
        }
        if (!waits && save_->written.wait_for(std::chrono::seconds(0)) == std::future_status::timeout) return false;
        save_->written.get();
        return true;
    });
    if (!hasEnded) return std::nullopt;
    ++realm_.counts.saves;
    for (std::promise<std::string>& asker : save_->askers) asker.set_value(save_->shortfall);
    return std::exchange(save_, std::nullopt)->shortfall;
}

std::future<std::string> Saves::ask() { return askers_.emplace_back().get_future(); }

void Saves::tick() {
    const double period = realm_.options.saveSeconds;
    const bool isDue = !askers_.empty() || (period > 0 && realm_.time() >= begunAt_ + period);
    if (!save_ && isDue) realm_.run(Side::Base, [&] { begin(true); });
    if (save_) realm_.run(Side::Base, [&] { proceed(false); });
}

std::string Saves::saveNow(bool askFirst, const std::function<void()>& prepare) {
    if (save_) realm_.run(Side::Base, [&] { proceed(true); });
    begin(askFirst, prepare);
    return proceed(true).value();
}

}  // namespace apollo::bw
