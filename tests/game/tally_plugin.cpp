// A game's logic in C++, for the definitions in hosting.h.

#include <apollo/bw/plugin.h>
#include <apollo/bw/server.h>

namespace bw = apollo::bw;

namespace {

class Account : public bw::Proxy {
public:
    void onEntitiesEnabled() override {
        if (!cell()) createCellEntity();
    }
    std::int32_t add(std::int32_t more) {
        if (more < 0) throw std::invalid_argument("a tally only grows");
        set("tally", get<std::int32_t>("tally") + more);
        return get<std::int32_t>("tally");
    }
};

class Body : public bw::CellEntity {
public:
    std::uint64_t reap(std::int32_t most) {
        harvest("grass", most);
        return energy();
    }
};

void setUp(bw::Server& server) {
    server.bind<Account>("Account").method("add", &Account::add);
    server.bind<Body>("Account").method("reap", &Body::reap);
}

}  // namespace

BIGWORLD_GAME(setUp)
