// The baseline's models, untouched, behind a call that can also make them larger.
#include "../abm_cases.h"

#define main baselineMain
#include "abm.cpp"
#undef main

namespace bench {

void runBaseline(const AbmCase& which, int seed, Outcomes* outcomes) {
    const auto run = [&]<class Model>(auto... counts) {
        auto params = which.size == "small" ? Model::small : Model::large;
        params.side = static_cast<decltype(params.side)>(std::lround(params.side * std::sqrt(which.scale)));
        ((params.*counts *= which.scale), ...);
        simulate<Model>(params, seed, outcomes);
    };
    if (which.model == "wolfsheep") {
        run.operator()<WolfSheep>(&WolfSheep::Params::sheep, &WolfSheep::Params::wolves);
    } else if (which.model == "schelling") {
        run.operator()<Schelling>(&Schelling::Params::agents);
    } else {
        run.operator()<Flocking>(&Flocking::Params::birds);
    }
}

}  // namespace bench
