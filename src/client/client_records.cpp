// Reads the server's records into the client's copy.

#include <orrery/client/client.h>

#include <utility>

#include <apollo/bw/edit.h>

namespace orrery::client {
namespace {

namespace bw = apollo::bw;
using bw::protocol::Record;

[[noreturn]] void refuseRecord(const std::string& why) { throw bw::GameError(bw::Fault::Value, why); }

template <class Items>
auto& numbered(Items&& items, std::uint64_t number, const char* what) {
    if (number >= items.size()) refuseRecord(std::string("a record names no such ") + what);
    return items[number];
}

/// The bots of one thread share one copy.
std::shared_ptr<const bw::Definitions> definitionsIn(std::string_view bytes) {
    struct Learnt {
        std::string bytes;
        bw::Definitions definitions;
    };
    thread_local std::weak_ptr<const Learnt> last;
    std::shared_ptr<const Learnt> learnt = last.lock();
    if (!learnt || learnt->bytes != bytes) {
        bw::ByteReader in(bytes);
        last = learnt = std::make_shared<const Learnt>(Learnt{std::string(bytes), bw::protocol::decodeDefinitions(in)});
    }
    return {learnt, &learnt->definitions};
}

}  // namespace

void Client::receive(std::string_view message) {
    isReading_ = true;
    try {
        while (!message.empty() && !farewell_) {
            ByteReader in(message);  // One each, as a reader's limit on values is meant for one record.
            readRecord(in);
            message = in.rest();
        }
    } catch (const bw::GameError& error) {
        end(Farewell::Malformed, error.what());
    }
    isReading_ = false;
    rethrow();
}

void Client::readRecord(ByteReader& in) {
    const auto tag = in.read<std::uint8_t>();
    if ((tag & bw::protocol::kMove) != 0) [[likely]] {
        const auto width = static_cast<bw::protocol::Width>((tag >> bw::protocol::kWidthShift) & 3);
        numbered(view_, in.readCount(), "entity").pose_.read(in, tag & bw::protocol::kAllFields, width);
        return;
    }
    switch (static_cast<Record>(tag)) {
        case Record::Welcome: readWelcome(in); return;
        case Record::Goodbye: {
            const auto farewell = in.read<Farewell>();
            end(farewell, in.readString());
            return;
        }
        case Record::Tick:
            tick_ = in.readCount();
            guard([&] { onTick(); });
            return;
        case Record::Player: readPlayer(in); return;
        case Record::Cell:
            readPlace(in);
            readProperties(in, *player_);
            guard([&] { onPlace(); });
            return;
        case Record::NoCell:
            loseCell();
            guard([&] { onPlace(); });
            return;
        case Record::Place:
            readPlace(in);
            guard([&] { onPlace(); });
            return;
        case Record::Enter: readEnter(in); return;
        case Record::Leave: drop(in.readCount()); return;
        case Record::Change: readChange(in); return;
        case Record::Call: readCall(in); return;
        case Record::Answer: readAnswer(in); return;
    }
    refuseRecord("a record is of no known kind");
}

void Client::readWelcome(ByteReader& in) {
    if (definitions_) refuseRecord("a second welcome");
    ticksPerSecond_ = in.read<float>();
    if (!(ticksPerSecond_ > 0)) refuseRecord("the rate of ticks is not above 0");
    definitions_ = definitionsIn(in.readString());
}

Entity Client::readIdentity(ByteReader& in) const {
    if (!definitions_) refuseRecord("an entity came before the welcome");
    const EntityId id = in.readCount();
    return {id, numbered(definitions_->types(), in.readCount(), "type")};
}

void Client::readProperties(ByteReader& in, Entity& entity) {
    for (std::uint64_t left = in.readCount(); left > 0; --left) {
        const PropertyDef& property = numbered(entity.type().properties, in.readCount(), "property");
        ByteReader value(in.rest());
        entity.values_[property.index] = decode(*property.type, value);
        in.readBytes(in.rest().size() - value.rest().size());
    }
}

void Client::readPlayer(ByteReader& in) {
    Entity player = readIdentity(in);
    readProperties(in, player);
    leaveSpace();
    player_ = std::move(player);
    guard([&] { onPlayer(); });
}

void Client::readPlace(ByteReader& in) {
    Entity& player = target(0);
    const auto placings = in.read<std::uint8_t>();
    const auto space = static_cast<bw::SpaceId>(in.readCount());
    if (space != space_) leaveSpace();
    placings_ = placings;
    space_ = space;
    torus_.x = static_cast<float>(in.readCount());
    torus_.z = static_cast<float>(in.readCount());
    player.exact_ = in.read<Entity::Exact>();
}

void Client::readEnter(ByteReader& in) {
    Entity entity = readIdentity(in);
    entity.pose_.read(in, bw::protocol::kAllFields, bw::protocol::Width::Four);
    readProperties(in, entity);
    if (space_ == 0 || find(entity.id()) != nullptr) refuseRecord("an entity entered twice, or no space");
    places_.emplace(entity.id(), view_.size());
    view_.push_back(std::move(entity));
    guard([&] { onEnter(view_.back()); });
}

void Client::drop(std::uint64_t place) {
    std::swap(numbered(view_, place, "entity"), view_.back());
    places_[view_[place].id()] = place;
    const Entity gone = std::move(view_.back());
    view_.pop_back();
    places_.erase(gone.id());
    guard([&] { onLeave(gone); });
}

void Client::leaveSpace() {
    while (!view_.empty()) drop(view_.size() - 1);
    space_ = 0;
    torus_ = {};
}

void Client::loseCell() {
    Entity& player = target(0);
    leaveSpace();
    for (const PropertyDef& property : player.type().properties) {
        if (property.side == bw::Side::Cell) player.values_[property.index].reset();
    }
}

Entity& Client::target(std::uint64_t number) {
    if (!player_) refuseRecord("a record came before the player");
    return number == 0 ? *player_ : numbered(view_, number - 1, "entity");
}

void Client::readChange(ByteReader& in) {
    Entity& entity = target(in.readCount());
    const PropertyDef& property = numbered(entity.type().properties, in.readCount(), "property");
    bw::Edit edit = decodeEdit(*property.type, in);
    std::optional<Value>& value = entity.values_[property.index];
    if (edit.path.empty() && !edit.slice) {
        value = std::move(edit.value);
    } else {
        if (!value) refuseRecord("a change is inside a property that has not been sent");
        applyEdit(*property.type, *value, edit);
    }
    guard([&] { onChange(entity, property); });
}

void Client::readCall(ByteReader& in) {
    const Entity& entity = target(in.readCount());
    const MethodDef& method = numbered(entity.type().methods(bw::Side::Client), in.readCount(), "method");
    const List args = decodeAll(method.args, in);
    guard([&] { onCall(entity, method, args); });
}

void Client::readAnswer(ByteReader& in) {
    const auto question = questions_.find(in.readCount());
    if (question == questions_.end()) refuseRecord("an answer to no question");
    Answer answer{.error = std::string(in.readString())};
    if (answer) {
        answer.values = decodeAll(*question->second.method->returnValues, in);
    } else {
        answer.message = in.readString();
    }
    guard([&] { questions_.extract(question).mapped().onAnswer(answer); });
}

}  // namespace orrery::client
