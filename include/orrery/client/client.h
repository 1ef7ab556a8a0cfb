#pragma once

#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <apollo/bw/mailbox.h>
#include <orrery/client/entity.h>

namespace orrery::client {

using apollo::bw::Answer;
using apollo::bw::AnswerHandler;
using apollo::bw::Farewell;

/// One session with a game: a copy of what its player sees, and the way to act. Override the hooks to follow it, and
/// hand it to a Network. It knows no transport itself, so a test can also join it straight to apollo::bw::Sessions.
///
/// Use it from one thread. A reference to an entity holds until the hook returns, or the next message arrives.
class Client {
public:
    Client(std::string_view name, std::string_view password);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    virtual ~Client() = default;

    // What it knows. Once the session has ended, that stays as it was.

    /// Null until the login has succeeded.
    [[nodiscard]] const Entity* player() const { return player_ ? &*player_ : nullptr; }
    [[nodiscard]] const apollo::bw::Definitions* definitions() const { return definitions_.get(); }
    /// 0 while the player has no cell part.
    [[nodiscard]] apollo::bw::SpaceId spaceId() const { return space_; }
    /// Those in view, without the player, in no particular order.
    [[nodiscard]] std::span<const Entity> entities() const { return view_; }
    /// The player or one in view; else null.
    [[nodiscard]] const Entity* find(EntityId id) const;
    /// From the player to a position, round the world if that is shorter.
    [[nodiscard]] Vector3 wayTo(Vector3 position) const;
    /// A position brought back into a world that wraps.
    [[nodiscard]] Vector3 wrapped(Vector3 position) const;
    /// The number of the server's last tick, and their rate.
    [[nodiscard]] std::uint64_t tick() const { return tick_; }
    [[nodiscard]] double ticksPerSecond() const { return ticksPerSecond_; }
    /// Nothing until the session has ended.
    [[nodiscard]] std::optional<Farewell> farewell() const { return farewell_; }
    [[nodiscard]] const std::string& farewellText() const { return farewellText_; }
    /// Both, for a person, as in "banned: for spam"; empty until then.
    [[nodiscard]] std::string ending() const;

    // What it does. These throw apollo::bw::GameError for what the server would refuse, and then send nothing.

    /// Moves the player at once. If the server disagrees, onPlace() follows.
    void move(Vector3 position, Vector3 direction);
    /// The same for an entity in view whose controlledBy is the player. The copy moves when the server says so.
    void move(EntityId id, Vector3 position, Vector3 direction);
    /// An exposed method of the player's base. If it has ReturnValues, `onAnswer` is called exactly once.
    void callBase(std::string_view method, const List& args = {}, AnswerHandler onAnswer = {});
    /// An exposed method of the player's cell part, or that of an entity in view.
    void callCell(std::string_view method, const List& args = {}, AnswerHandler onAnswer = {});
    void callCell(EntityId id, std::string_view method, const List& args = {}, AnswerHandler onAnswer = {});
    /// Ends the session, after what has been asked so far.
    void leave() { end(Farewell::Left, {}); }

    // For a transport.

    /// One whole message. One that cannot be read ends the session. If hooks throw, the rest of the message still
    /// counts, and then the first exception is rethrown.
    void receive(std::string_view message);
    /// The next message to send; empty if there is none.
    [[nodiscard]] std::string takeMessage();
    /// Has `wake` called when there comes to be a message to take, and when the session ends.
    void setWaker(std::function<void()> wake) { wake_ = std::move(wake); }
    /// Does nothing if it has ended already.
    void end(Farewell farewell, std::string_view text);

protected:
    /// The login has succeeded, or the game has given the client to another entity.
    virtual void onPlayer() {}
    /// The player has got or lost its cell part, or the server has moved it.
    virtual void onPlace() {}
    virtual void onEnter(const Entity& /*entity*/) {}
    virtual void onLeave(const Entity& /*entity*/) {}
    virtual void onChange(const Entity& /*entity*/, const PropertyDef& /*property*/) {}
    virtual void onCall(const Entity& /*entity*/, const MethodDef& /*method*/, const List& /*args*/) {}
    /// The copy now holds all that was sent of a tick.
    virtual void onTick() {}
    virtual void onEnd(Farewell /*farewell*/, const std::string& /*text*/) {}

private:
    using ByteReader = apollo::bw::ByteReader;

    struct Question {
        const MethodDef* method;
        AnswerHandler onAnswer;
    };

    /// Keeps what the user's code throws for rethrow().
    template <class Hook>
    void guard(const Hook& hook) {
        try {
            hook();
        } catch (...) {
            if (!thrown_) thrown_ = std::current_exception();
        }
    }
    void rethrow();

    [[nodiscard]] const Entity& known(EntityId id) const;
    void call(const Entity& entity, apollo::bw::Side side, std::string_view method, const List& args,
              AnswerHandler onAnswer);
    void queue(std::string_view request);

    void readRecord(ByteReader& in);
    void readWelcome(ByteReader& in);
    void readPlayer(ByteReader& in);
    void readPlace(ByteReader& in);
    void readEnter(ByteReader& in);
    void readChange(ByteReader& in);
    void readCall(ByteReader& in);
    void readAnswer(ByteReader& in);
    [[nodiscard]] Entity readIdentity(ByteReader& in) const;
    static void readProperties(ByteReader& in, Entity& entity);
    [[nodiscard]] Entity& target(std::uint64_t number);
    void drop(std::uint64_t place);
    void leaveSpace();
    void loseCell();

    std::shared_ptr<const apollo::bw::Definitions> definitions_;
    double ticksPerSecond_ = 0;
    std::uint64_t tick_ = 0;
    std::optional<Entity> player_;
    apollo::bw::SpaceId space_ = 0;
    Vector3 torus_;  ///< The world's size along x and z if it wraps, else zero.
    std::uint8_t placings_ = 0;
    std::vector<Entity> view_;
    std::unordered_map<EntityId, std::size_t> places_;

    std::deque<std::string> outbox_;
    std::function<void()> wake_;
    std::map<std::uint64_t, Question> questions_;
    std::uint64_t lastTicket_ = 0;
    std::optional<Farewell> farewell_;
    std::string farewellText_;
    std::exception_ptr thrown_;
    bool isReading_ = false;
};

}  // namespace orrery::client
