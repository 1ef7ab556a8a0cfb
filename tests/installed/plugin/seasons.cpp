#include <april/logic/brain.h>
#include <april/plugins/aprilplugininterf.h>

#include <algorithm>

namespace {

/// A batch sensor: how far the year has gone, from 0 to 1.
class Calendar : public april::BatchComponent {
public:
    explicit Calendar(orrery::Tick year) : year_(year) {}

    void declare(april::Declaration& declaration) override { input_ = declaration.slots(1); }

    void run(april::Chunk& chunk) const override {
        const auto share = static_cast<float>(chunk.time() % year_) / static_cast<float>(year_);
        std::ranges::fill(chunk.slot(input_, 0), share);
    }

private:
    orrery::Tick year_;
    april::Slots input_;
};

/// An object brain: it runs while its first input is below a threshold, and rests after that.
class Hibernator : public april::Brain {
public:
    Hibernator(april::Actor* actor, double winter) : Brain(actor), winter_(winter) {}

protected:
    void doSteps(int /*steps*/) override { actor()->setOutput(1, actor()->input(0) < winter_ ? 1 : -1); }

private:
    double winter_;
};

april::ComponentSpec makeCalendar(orrery::Parameters& parameters, const april::Names& /*names*/) {
    const auto year = parameters.declare<orrery::Tick>("year", 365, {.min = 1}, "ticks in a year");
    return april::batchComponent<Calendar>("calendar", year);
}

april::ComponentSpec makeHibernator(orrery::Parameters& parameters, const april::Names& /*names*/) {
    const double winter = parameters.declare("winter", 0.75, {0, 1}, "when in the year it lies down");
    return april::objectComponent<Hibernator>("hibernator", {}, winter);
}

class Seasons : public AprilPluginInterf {
public:
    std::string name() override { return "seasons"; }

protected:
    void addComponents(april::Catalogue& catalogue) override {
        catalogue.add(april::Role::Sensor, "calendar", makeCalendar);
        catalogue.add(april::Role::Brain, "hibernator", makeHibernator);
    }
};

}  // namespace

APRIL_PLUGIN(Seasons)
