#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <apollo/bw/observer.h>
#include <apollo/bw/server.h>

#include "support/scratch.h"

/// Expects a GameError of that fault, whose message has that text.
#define EXPECT_REFUSED(statement, wanted, text)                                                           \
    EXPECT_THAT([&] { static_cast<void>(statement); },                                                    \
                ::testing::Throws<::apollo::bw::GameError>(                                               \
                    ::testing::AllOf(::testing::Property(&::apollo::bw::GameError::fault, Fault::wanted), \
                                     ::testing::Property(&std::exception::what, ::testing::HasSubstr(text)))))

namespace apollo::bw::heroes {

using Files = std::map<std::string, std::string>;
using Lines = std::vector<std::string>;

/// Writes the files into a fresh "game" folder, and loads it.
inline Definitions loadGame(const Files& files) {
    std::filesystem::remove_all("game");
    for (const auto& [name, contents] : files) {
        const std::filesystem::path file = "game/" + name;
        std::filesystem::create_directories(file.parent_path());
        orrery::scratch::writeFile(file, contents);
    }
    return Definitions::load("game");
}

inline std::string property(const std::string& name, const std::string& type, const std::string& flags,
                            const std::string& more = "") {
    return "<" + name + "><Type>" + type + "</Type><Flags>" + flags + "</Flags>" + more + "</" + name + ">";
}

inline const std::string kSaved = "<Persistent>true</Persistent>";

/// `extra` are more properties of the Hero.
inline Files heroGame(const std::string& extra = "") {
    const std::string hero =
        "<root><Components><purse><Type>Purse</Type></purse></Components><Properties>" +
        property("name", "UNICODE_STRING", "BASE_AND_CLIENT", kSaved + "<Identifier>true</Identifier>") +
        property("guild", "INT32", "BASE", kSaved + "<Indexed>true</Indexed>") +
        property("friend", "MAILBOX", "BASE", kSaved) + property("mood", "INT8", "BASE") +
        property("health", "UINT8", "ALL_CLIENTS", kSaved + "<Default>100</Default>") +
        property("aim", "VECTOR3", "CELL_PRIVATE") + property("bag", "ARRAY<of>ITEM</of>", "OWN_CLIENT", kSaved) +
        extra + R"(</Properties>
        <BaseMethods>
            <note><Arg>STRING</Arg></note>
            <say><Exposed/><Arg>UNICODE_STRING</Arg></say>
            <meet><Arg>MAILBOX</Arg><Arg>ARRAY<of>INT16</of></Arg></meet>
            <divide><Exposed/><Args><a>INT32</a><b>INT32</b></Args>
                <ReturnValues><quotient>INT32</quotient><rest>INT32</rest></ReturnValues></divide>
            <ponder><ReturnValues><thought>STRING</thought></ReturnValues></ponder>
            <nod><ReturnValues/></nod>
        </BaseMethods>
        <CellMethods>
            <hit><Exposed/><Arg>INT32</Arg><Arg>FLOAT</Arg></hit>
            <jump><Exposed>OWN_CLIENT</Exposed></jump>
            <weigh><ReturnValues><kilos>FLOAT</kilos></ReturnValues></weigh>
        </CellMethods>
        <ClientMethods><hear><Arg>STRING</Arg></hear></ClientMethods></root>)";
    return {
        {"entities.xml",
         "<root><ClientServerEntities><Hero/></ClientServerEntities>"
         "<ServerOnlyEntities><Rock/></ServerOnlyEntities></root>"},
        {"entity_defs/alias.xml",
         "<root><ITEM>FIXED_DICT<Properties><kind><Type>STRING</Type></kind>"
         "<count><Type>UINT16</Type></count></Properties></ITEM></root>"},
        {"entity_defs/components/Purse.def",
         "<root><Properties>" + property("coins", "UINT32", "BASE", kSaved) +
             "</Properties><BaseMethods><pay><Arg>UINT32</Arg></pay></BaseMethods></root>"},
        {"entity_defs/Hero.def", hero},
        {"entity_defs/Rock.def",
         "<root><Persistent>false</Persistent><CellMethods><hit><Arg>INT8</Arg><Arg>FLOAT64</Arg>"
         "</hit></CellMethods></root>"},
    };
}

/// What the test's entities have heard, in order.
inline Lines heard;

// NOLINTBEGIN(readability-convert-member-functions-to-static): a Binding takes member functions.
struct HeroBase : Proxy {
    Property<std::uint32_t> coins{this, "purse.coins"};
    LogOnVerdict verdict = LogOnVerdict::Accept;
    bool archives = true;
    Reply pondering;

    void note(const std::string& text) { heard.push_back("note " + text); }
    void say(const std::string& text) { heard.push_back(std::to_string(caller()) + " says " + text); }
    void meet(const Mailbox& other, const std::vector<int>& numbers) { other.call("note", Value(numbers).show()); }
    [[nodiscard]] std::tuple<int, int> divide(int a, int b) const {
        if (b == 0) throw std::runtime_error(typeName() + " cannot divide by 0");
        return {a / b, a % b};
    }
    void ponder() { pondering = reply(); }
    void nod() { heard.emplace_back("nod"); }
    void pay(std::uint32_t amount) { coins += amount; }

    void onGetCell() override { heard.emplace_back("onGetCell"); }
    void onLoseCell() override { heard.emplace_back("onLoseCell"); }
    void onCreateCellFailure() override { heard.emplace_back("onCreateCellFailure"); }
    void onRestore() override { heard.emplace_back("base onRestore"); }
    void onEntitiesEnabled() override { heard.emplace_back("onEntitiesEnabled"); }
    void onClientDeath() override { heard.emplace_back("onClientDeath"); }
    bool onPreArchive() override { return archives; }
    LogOnVerdict onLogOnAttempt(const LogOnAttempt& attempt) override {
        heard.push_back("onLogOnAttempt " + attempt.address);
        return verdict;
    }
};

struct HeroCell : CellEntity {
    Property<int> health{this, "health"};
    std::function<void(const EntityView&)> onEnter;
    int steps = 0;

    void hit(int damage, float /*force*/) {
        health -= damage;
        heard.push_back("hit " + std::to_string(damage) + " by " + std::to_string(caller()));
    }
    void jump() { heard.emplace_back("jump"); }
    [[nodiscard]] float weigh() const { return static_cast<float>(health) / 2; }

    void onEnterTrap(const EntityView& other, const Trap& trap) override {
        heard.push_back("enter " + std::to_string(other.id()) + " " + std::to_string(trap.userArg));
        if (onEnter) onEnter(other);
    }
    void onLeaveTrap(const EntityView& other, const Trap&) override {
        heard.push_back("leave " + std::to_string(other.id()));
    }
    void onMove(ControllerId, std::int32_t arg) override { heard.push_back("onMove " + std::to_string(arg)); }
    void onMoveFailure(ControllerId, std::int32_t) override { heard.emplace_back("onMoveFailure"); }
    void onMoveStep(ControllerId, std::int32_t) override { ++steps; }
    void onTimer(TimerId, std::int32_t) override { heard.emplace_back("onTimer"); }
    void onRestore() override { heard.emplace_back("cell onRestore"); }
    void onGetWitness() override { heard.emplace_back("onGetWitness"); }
    void onLoseWitness() override { heard.emplace_back("onLoseWitness"); }
    void onWitnessed(bool is) override { heard.emplace_back(is ? "witnessed" : "unwitnessed"); }
};
// NOLINTEND(readability-convert-member-functions-to-static)

/// A server of heroes and rocks, and an observer of it. A test fails if the game's code throws unexpectedly.
class GameTest : public orrery::scratch::InScratchFolder, public ServerObserver {
protected:
    GameTest() { open(); }
    ~GameTest() override { EXPECT_THAT(errors, ::testing::IsEmpty()); }

    void open(ServerOptions options = {}, const Files& files = heroGame()) {
        server.reset();
        server = std::make_unique<Server>(loadGame(files), std::move(options));
        server->bind<HeroBase>("Hero")
            .method("note", &HeroBase::note)
            .method("say", &HeroBase::say)
            .method("meet", &HeroBase::meet)
            .method("divide", &HeroBase::divide)
            .method("ponder", &HeroBase::ponder)
            .method("nod", &HeroBase::nod)
            .method("purse.pay", &HeroBase::pay);
        server->bind<HeroCell>("Hero")
            .method("hit", &HeroCell::hit)
            .method("jump", &HeroCell::jump)
            .method("weigh", &HeroCell::weigh);
        server->setObserver(this);
        server->setExceptionHandler([this](const std::exception_ptr& thrown) {
            try {
                std::rethrow_exception(thrown);
            } catch (const std::exception& error) {
                errors.emplace_back(error.what());
            }
        });
        heard.clear();
    }

    HeroBase& hero(const Dict& properties = {}) {
        return static_cast<HeroBase&>(server->createBase("Hero", properties));
    }
    HeroCell& cellOf(const Base& base) { return dynamic_cast<HeroCell&>(*server->findCell(base.id())); }
    HeroCell& heroAt(Vector3 position) {
        return static_cast<HeroCell&>(server->createEntity("Hero", Server::defaultSpace(), position));
    }
    CellEntity& rockAt(Vector3 position) { return server->createEntity("Rock", Server::defaultSpace(), position); }
    HeroCell& embody(Base& base) {
        base.createCellEntity();
        tick();
        return cellOf(base);
    }

    /// Returns what was heard since the last call.
    Lines tick(int ticks = 1) {
        for (int each = 0; each < ticks; ++each) server->tick();
        return std::exchange(heard, {});
    }

    /// Returns the player, and leaves any refusal among the `told`.
    HeroBase* logOn(ClientId client, const std::string& account) {
        server->logOn({client, "Hero", account, {.address = "here"}}, [this](Proxy* player, std::string_view refusal) {
            if (player == nullptr) told.push_back("refused: " + std::string(refusal));
        });
        server->tick();
        return static_cast<HeroBase*>(server->playerOf(client));
    }

    void changed(ServerEntity&, const PropertyDef& which, const Edit& edit) override {
        told.push_back(which.name + Value(edit.path).show() + (edit.slice ? " slice " : " ") + edit.value.show());
    }
    void called(const Address& to, const MethodDef& method, std::string_view args) override {
        ByteReader in(args);
        told.push_back(method.name + Value(decodeAll(method.args, in)).show() + " route " +
                       std::to_string(static_cast<int>(to.route)) + " viewer " + std::to_string(to.viewer));
    }
    void placed(CellEntity&, bool teleported) override { told.emplace_back(teleported ? "teleported" : "placed"); }
    void clientGiven(ClientId client, Proxy& player) override {
        told.push_back(std::to_string(client) + " has " + std::to_string(player.id()));
    }
    void clientDropped(ClientId client, std::string_view reason) override {
        told.push_back(std::to_string(client) + " dropped: " + std::string(reason));
    }

    Lines told;
    Lines errors;
    std::unique_ptr<Server> server;
};

}  // namespace apollo::bw::heroes
