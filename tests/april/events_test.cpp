#include <gmock/gmock.h>

#include <april/logic/eventfactory.h>
#include <april/logic/eventline.h>

#include "april/stage.h"

namespace april {
namespace {

using testing::ElementsAre;

struct News final : EventData, Counting {
    News(World* world, std::uint64_t ticks, std::uint64_t value) : EventData(world, ticks) { payload().i_ = value; }
};

/// Posts the time, to last one tick.
struct Crier final : EventSource, Counting {
    using EventSource::EventSource;
    void doSteps(int /*steps*/) override {
        world()->eventLine(1)->postActivity(make<News>(world(), 1, world()->currentTime()));
    }
};

class EventLines : public Stage {
protected:
    [[nodiscard]] std::vector<std::uint64_t> news() const {
        std::vector<std::uint64_t> values;
        for (EventData* event = world->eventLine(1)->firstEventData(); event != nullptr;
             event = nextEventData_(event)) {
            values.push_back(event->payload().i_);
        }
        return values;
    }
};

}  // namespace

TEST_F(EventLines, KeepTheNewestAndDropEveryExpiredEvent) {
    const auto line = make<EventLine>(world, 1, 4);
    make<EventLine>(world, 1);
    EXPECT_EQ(world->eventLine(1), line);
    EXPECT_EQ(line->maxEntries(), 4);
    std::uint64_t value = 0;
    for (const std::uint64_t ticks : {9, 1, 3, 1, 1})
        EXPECT_TRUE(line->postActivity(make<News>(world, ticks, ++value)));
    EXPECT_THAT(news(), ElementsAre(5, 4, 3, 2));
    EXPECT_EQ(prevEventData_(line->lastEventData())->discardTime(), 3);
    EXPECT_FALSE(line->postActivity(line->firstEventData()));
    advance();
    EXPECT_THAT(news(), ElementsAre(3));
    EXPECT_EQ(Counting::existing, 1);

    const auto untimed = make<EventData>();
    line->postActivity(untimed);
    EXPECT_EQ(untimed->discardTime(), 2);
    line->discardOldEntries();
    EXPECT_EQ(line->dataCount(), 2);
    world->stop();
    EXPECT_FALSE(line->postActivity(make<EventData>()));
}

TEST_F(EventLines, ShowAnEventInItsTickAndTheNext) {
    make<EventLine>(world, 1);
    make<Crier>(world);
    std::vector<std::vector<std::uint64_t>> heard;
    world->populate(kind({.sensors = {scripted<Sensor>([&](auto&) { heard.push_back(news()); })}}), 1);
    advance(3);
    EXPECT_THAT(heard, ElementsAre(ElementsAre(1), ElementsAre(2, 1), ElementsAre(3, 2)));
}

TEST_F(EventLines, HaveSourcesFromFactoriesOldestFirst) {
    world->addEventFactory(make<EventFactory>(world), 5);
    const Ref<EventSource> first = adopt(world->createEvent(5));
    const auto second = make<EventSource>(world);
    EXPECT_EQ(world->firstEvent(), first);
    EXPECT_EQ(first->factory(), world->eventFactory(5));
    EXPECT_EQ(nextEvent_(first), second);
    EXPECT_EQ(prevEvent_(second), first);
    EXPECT_EQ(prevEvent_(first), nullptr);
    world = nullptr;
    EXPECT_EQ(first->next(), nullptr);
}

}  // namespace april
