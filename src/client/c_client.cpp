#include <string>

#include <orrery/client/network.h>

#include "client/c_handles.h"

namespace orrery::client::c {
namespace {

thread_local std::string lastError;

/// No exception may reach C.
template <class Work>
bool attempt(const Work& work) {
    try {
        work();
        return true;
    } catch (const std::exception& error) {
        lastError = error.what();
        return false;
    }
}

orrery_vector forC(Vector3 vector) { return {vector.x, vector.y, vector.z}; }
Vector3 fromC(orrery_vector vector) { return {vector.x, vector.y, vector.z}; }

}  // namespace

class HookedClient final : public Client {
public:
    HookedClient(const char* name, const char* password, const orrery_hooks& hooks)
        : Client(name, password), hooks_(hooks) {}

    void callExposed(apollo::bw::Side side, EntityId id, const char* method, const Value& args, void* tag) {
        const Entity* entity = id == 0 ? player() : find(id);
        AnswerHandler onAnswer;
        if (entity != nullptr && entity->type().method(side, method).returnValues) {
            onAnswer = [this, tag](const Answer& answer) {
                const Value values(answer.values);
                tell(hooks_.on_answer, tag, lend(answer ? &values : nullptr), answer ? nullptr : answer.error.c_str());
            };
        }
        const List list = args.isNone() ? List() : args.items();
        side == apollo::bw::Side::Base ? callBase(method, list, onAnswer) : callCell(id, method, list, onAnswer);
    }

protected:
    void onPlayer() override { tell(hooks_.on_player); }
    void onPlace() override { tell(hooks_.on_place); }
    void onEnter(const Entity& entity) override { tell(hooks_.on_enter, lend(&entity)); }
    void onLeave(const Entity& entity) override { tell(hooks_.on_leave, lend(&entity)); }
    void onTick() override { tell(hooks_.on_tick, tick()); }

    void onChange(const Entity& entity, const PropertyDef& property) override {
        tell(hooks_.on_change, lend(&entity), property.name.c_str());
    }

    void onCall(const Entity& entity, const MethodDef& method, const List& args) override {
        const Value list(args);
        tell(hooks_.on_call, lend(&entity), method.name.c_str(), lend(&list));
    }

    void onEnd(Farewell farewell, const std::string& text) override {
        tell(hooks_.on_end, std::string(nameOf(farewell)).c_str(), text.c_str());
    }

private:
    template <class Hook, class... Args>
    void tell(Hook hook, Args... args) const {
        if (hook != nullptr) hook(hooks_.user, args...);
    }

    orrery_hooks hooks_;
};

}  // namespace orrery::client::c

namespace c = orrery::client::c;

struct orrery_client {
    std::shared_ptr<c::HookedClient> session;
    orrery::client::Network network;
};

const char* orrery_last_error() { return c::lastError.c_str(); }

orrery_client* orrery_client_connect(const char* url, const char* name, const char* password, const char* trusted,
                                     const orrery_hooks* hooks) {
    std::unique_ptr<orrery_client> client;
    const bool isConnecting = c::attempt([&] {
        // NOLINTNEXTLINE(modernize-make-unique): a Network cannot be moved into place.
        client.reset(new orrery_client{
            std::make_shared<c::HookedClient>(name, password, hooks != nullptr ? *hooks : orrery_hooks{}),
            orrery::client::Network(trusted != nullptr ? trusted : "")});
        client->network.connect(url, client->session);
    });
    return isConnecting ? client.release() : nullptr;
}

bool orrery_client_run(orrery_client* client, double seconds) {
    if (!c::attempt([&] { client->network.run(seconds); })) return false;
    if (client->network.open() > 0) return true;
    c::lastError = client->session->ending();
    return false;
}

void orrery_client_leave(orrery_client* client) { client->session->leave(); }
void orrery_client_free(orrery_client* client) { delete client; }

const orrery_entity* orrery_client_player(const orrery_client* client) { return c::lend(client->session->player()); }
uint32_t orrery_client_space(const orrery_client* client) { return client->session->spaceId(); }

const orrery_entity* orrery_client_entity(const orrery_client* client, size_t index) {
    const auto entities = client->session->entities();
    return index < entities.size() ? c::lend(&entities[index]) : nullptr;
}

const orrery_entity* orrery_client_find(const orrery_client* client, uint64_t id) {
    return c::lend(client->session->find(id));
}

orrery_vector orrery_client_way_to(const orrery_client* client, orrery_vector position) {
    return c::forC(client->session->wayTo(c::fromC(position)));
}

bool orrery_client_move(orrery_client* client, uint64_t id, orrery_vector position, orrery_vector direction) {
    return c::attempt([&] { client->session->move(id, c::fromC(position), c::fromC(direction)); });
}

bool orrery_client_call_base(orrery_client* client, const char* method, orrery_value* args, void* tag) {
    return c::attempt([&] { client->session->callExposed(apollo::bw::Side::Base, 0, method, c::take(args), tag); });
}

bool orrery_client_call_cell(orrery_client* client, uint64_t id, const char* method, orrery_value* args, void* tag) {
    return c::attempt([&] { client->session->callExposed(apollo::bw::Side::Cell, id, method, c::take(args), tag); });
}

uint64_t orrery_entity_id(const orrery_entity* entity) { return c::behind(entity).id(); }
const char* orrery_entity_type(const orrery_entity* entity) { return c::behind(entity).type().name.c_str(); }
orrery_vector orrery_entity_position(const orrery_entity* entity) { return c::forC(c::behind(entity).position()); }
orrery_vector orrery_entity_direction(const orrery_entity* entity) { return c::forC(c::behind(entity).direction()); }

const orrery_value* orrery_entity_get(const orrery_entity* entity, const char* property) {
    return c::lend(c::behind(entity).find(property));
}
