#pragma once

#include <functional>

#include <orrery/engine/parameters.h>
#include <orrery/engine/simulation.h>

namespace orrery {

/// Fills a simulation that is already seeded: it declares the parameters, adds tables, spaces and measures, and calls
/// setTick(). What the tick uses must live in the simulation or in the tick's own captures. It may be called more than
/// once. Throwing std::invalid_argument refuses the parameters.
using BuildModel = std::function<void(Simulation&, Parameters&)>;

/// A whole command line for a model, in `orrery::app`: `run` with its options, progress bar and run folder, and
/// `check`. Returns the exit status.
///
///     int main(int argc, char** argv) { return orrery::main(argc, argv, build); }
int main(int argc, char** argv, const BuildModel& build);

}  // namespace orrery
