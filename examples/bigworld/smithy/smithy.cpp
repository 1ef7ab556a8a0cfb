// A game in C++: smiths walk to the anvil, forge nails and sell them.

#include <algorithm>

#include <apollo/bw/plugin.h>
#include <apollo/bw/server.h>

namespace {

namespace bw = apollo::bw;

struct SmithBase : bw::Proxy {
    bw::Property<int> nails{this, "nails"};

    void onEnterWorld() override { createCellEntity(); }
    void onClientDeath() override { destroyCellEntity(); }
    void onLoseCell() override { destroy(); }

    void store(int count) { nails += count; }
    int sell(int wanted) {
        const int sold = std::min<int>(wanted, nails);
        nails -= sold;
        return sold;
    }
};

struct SmithCell : bw::CellEntity {
    void forge() { moveToPoint({4, 0, 3}, 5); }

    void onMove(bw::ControllerId /*movement*/, std::int32_t /*userArg*/) override {
        allClients().call("clang");
        base().call("store", 12);
    }
};

void setUp(bw::Server& server) {
    server.bind<SmithBase>("Smith").method("store", &SmithBase::store).method("sell", &SmithBase::sell);
    server.bind<SmithCell>("Smith").method("forge", &SmithCell::forge);
}

}  // namespace

BIGWORLD_GAME(setUp)
