#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include <apollo/bw/runtime.h>

namespace apollo::bw {

/// An entity whose hooks a test fills in.
struct Scripted final : Entity {
    Scripted() : Entity("Scripted") {}
    void onEnterWorld() override { enter(); }
    void onLeaveWorld() override { leave(); }
    void onDestroy() override { end(); }
    void onTimer(TimerId id, std::int32_t argument) override { timer(id, argument); }

    std::function<void()> enter = [] {};
    std::function<void()> leave = [] {};
    std::function<void()> end = [] {};
    std::function<void(TimerId, std::int32_t)> timer = [](TimerId, std::int32_t) {};
};

inline std::shared_ptr<Scripted> addScripted(Runtime& runtime) {
    auto entity = std::make_shared<Scripted>();
    runtime.addEntity(entity);
    return entity;
}

/// A runtime on a clock that moves only when told to.
struct FakeClock {
    void pass(std::chrono::nanoseconds time) {
        now += time;
        runtime.update();
    }

    std::chrono::nanoseconds now = std::chrono::hours(5);
    Runtime runtime{[this] { return now; }};
};

}  // namespace apollo::bw
