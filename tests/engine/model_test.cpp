#include <gmock/gmock.h>

#include <cmath>
#include <limits>
#include <vector>

#include "support/sandbox.h"

namespace orrery {
namespace {

template <class Error>
auto throwsSaying(const char* words) {
    return testing::ThrowsMessage<Error>(testing::HasSubstr(words));
}

/// A small member that lay in the padding at the end of one of the engine's would go unwatched.
template <class Base>
struct WithAByte : Base {
    char byte;
};
template <class... Bases>
constexpr bool kEndWithoutPadding = ((sizeof(WithAByte<Bases>) > sizeof(Bases)) && ...);
static_assert(kEndWithoutPadding<Model, Agents, GridAgents, PlaneAgents, NetworkAgents, Grid, Plane, Property<int>>);

/// One of every sort of member. Its parameter picks a plain one to change.
struct Village : Model {
    using Model::Model;

    struct Birds : PlaneAgents {
        using PlaneAgents::PlaneAgents;
        int songs = 0;
    };

    int slip = parameter("slip", 0, "Which mistake to make");
    Grid land{*this, 9, 9, Edges::Wrap};
    Plane sky{*this, 9, 9, Edges::Wrap, 2};
    Network roads{*this, "roads", ringGraph(5)};
    CellField<double> scent{land, "scent"};
    GridAgents ants{land, "ants"};
    Label<> caste{ants, "caste"};
    Birds birds{sky, "birds"};
    NetworkAgents carts{roads, "carts"};
    Agents firms{*this, "firms"};
    Property<int> cash{firms, "cash"};
    int days = 0;
    int& saved = variable("saved", 0);
    std::vector<Agent> buffer;
    Event founding{*this, "founding", [this] { cash[firms.add()] = ++saved; }};

    void setUp() override {
        days = 10;
        scratch(buffer);
        founding.every(1);
    }

    void step() override {
        for (int i = 0; i < 300; ++i) caste.set(ants.add(), 1);
        ants.shuffled([&](Agent ant) { scent[ants.walk(ant)] += ants.countIn({0, 0}) + land.countFree(); });
        buffer.push_back(birds.nearest(birds.add()));
        carts.walk(carts.add());
        roads.link(carts.countOn(0) % 5, roads.addNode());
        firms.simultaneously([&](Turn& me) { cash[me] += 1; });
        scent.diffuse(0.5);
        if (slip == 1) ++days;
        if (slip == 2) ++birds.songs;
        if (slip == 3) ++slip;
    }
};

void saveAndLoadVillage(int slip) {
    Simulation simulation;
    Parameters parameters{{"slip", slip}};
    build<Village>(simulation, parameters);
    for (int round = 0; round < 2; ++round) {
        for (int tick = 0; tick < 2; ++tick) simulation.advance();
        Archive archive;
        simulation.save(archive);
        Simulation copy;
        Parameters same{{"slip", slip}};
        build<Village>(copy, same);
        copy.load(archive);
        Archive again;
        copy.save(again);
        EXPECT_EQ(copy.digest(), simulation.digest());
    }
}

TEST(Model, IsNotSavedOnceAPlainMemberHasChanged) {
    saveAndLoadVillage(0);
    EXPECT_THAT([] { saveAndLoadVillage(1); }, throwsSaying<ArchiveError>("declared after 'firms.cash'"));
    EXPECT_THAT([] { saveAndLoadVillage(2); }, throwsSaying<ArchiveError>("declared after 'birds"));
    EXPECT_THAT([] { saveAndLoadVillage(3); }, throwsSaying<ArchiveError>("make it a variable()"));
}

TEST(Model, RefusesAMeasureDuringATick) {
    Sandbox sandbox;
    sandbox.tick([&] {
        EXPECT_THAT([&] { sandbox.model.measure("late", [] { return 1; }); }, throwsSaying<std::logic_error>("'late'"));
        EXPECT_THROW(sandbox.model.variable("later", 0), std::logic_error);
    });
    EXPECT_TRUE(sandbox.simulation.measures().empty());
    EXPECT_EQ(sandbox.simulation.find("later"), nullptr);
}

TEST(Model, RefusesAMeasureThatChangesIt) {
    Sandbox sandbox;
    Agents cats(sandbox.model, "cats");
    int& looks = sandbox.model.variable("looks", 0);
    sandbox.model.measure("counting", [&] { return ++looks; });
    sandbox.model.measure("breeding", [&] { return cats.id(cats.add()); });
    EXPECT_THAT(sandbox.simulation.measures()[1].read, throwsSaying<std::logic_error>("in the measure 'counting'"));
    EXPECT_THAT(sandbox.simulation.measures()[2].read, throwsSaying<std::logic_error>("'breeding' added"));
}

TEST(Model, RefusesAKindTwiceInOneShuffle) {
    Sandbox sandbox;
    Agents cats(sandbox.model, "cats");
    Agents dogs(sandbox.model, "dogs");
    const auto shuffle = [&] { sandbox.model.shuffled({&cats, &dogs, &cats}, [](Agent) {}); };
    EXPECT_THAT(shuffle, throwsSaying<std::invalid_argument>("'cats' twice"));
}

TEST(Model, AnEventIsNeverEarly) {
    Sandbox sandbox;
    std::vector<Tick> times;
    Event bell(sandbox.model, "bell", [&] { times.push_back(sandbox.model.time()); });
    bell.after(2.5);
    bell.after(4.0F);
    bell.after(std::numeric_limits<double>::infinity());
    EXPECT_THAT([&] { bell.after(-1); }, throwsSaying<std::invalid_argument>("not -1"));
    EXPECT_THROW(bell.after(-0.5), std::invalid_argument);
    EXPECT_THROW(bell.after(std::nan("")), std::invalid_argument);
    EXPECT_THROW(bell.every(2.5), std::invalid_argument);
    for (int tick = 0; tick < 5; ++tick) sandbox.tick([] {});
    EXPECT_THAT(times, testing::ElementsAre(3, 4));
}

TEST(Model, TheRemovedNeitherMoveNorBreed) {
    Simulation simulation;
    Parameters parameters;
    auto& village = Model::create<Village>(simulation, parameters);
    const Agent ant = village.ants.add({1, 1});
    village.ants.remove(ant);
    EXPECT_FALSE(village.ants.moveTo(ant, {2, 2}));
    EXPECT_FALSE(village.ants.moveToFreeCell(ant));
    EXPECT_EQ(village.ants.position(ant), (Coord{1, 1}));
    EXPECT_THAT([&] { village.ants.clone(ant); }, throwsSaying<std::logic_error>("alive()"));
    EXPECT_THROW(village.ants.clone(ant, {2, 2}), std::logic_error);
    EXPECT_EQ(village.ants.count(), 0U);

    const Agent bird = village.birds.add({1, 1});
    village.birds.remove(bird);
    village.birds.moveTo(bird, {2, 2});
    EXPECT_EQ(village.birds.position(bird), (Vec2{1, 1}));
    const Agent cart = village.carts.add(1);
    village.carts.remove(cart);
    EXPECT_EQ(village.carts.walk(cart), 1U);

    // A promise made in life is kept.
    village.ants.add();
    village.ants.inOrder([&](Agent parent) {
        village.ants.cloneIf(true, parent);
        village.ants.remove(parent);
        EXPECT_THROW(village.ants.cloneIf(true, parent), std::logic_error);
    });
    EXPECT_EQ(village.ants.count(), 1U);
}

TEST(Model, RefusesALabelOrGraphOutOfRange) {
    Simulation simulation;
    Parameters parameters;
    auto& village = Model::create<Village>(simulation, parameters);
    const Agent ant = village.ants.add();
    village.caste.set(ant, 255);
    EXPECT_THAT([&] { village.caste.set(ant, 300); }, throwsSaying<std::out_of_range>("0 to 255, not 300"));
    EXPECT_THROW(village.caste.set(ant, 1.5), std::out_of_range);
    EXPECT_THROW(static_cast<void>(village.caste.countAround(ant, -1)), std::out_of_range);
    EXPECT_EQ(village.caste[ant], 255);
    EXPECT_THAT([] { return completeGraph(-1); }, throwsSaying<std::invalid_argument>("0 or more, not -1"));
}

}  // namespace
}  // namespace orrery
