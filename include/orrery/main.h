#pragma once

#include <orrery/run/model.h>

namespace orrery {

/// A whole command line for a model, in `orrery::app`: `run` with its options, progress bar and run folder,
/// `resume`, `fork`, `serve`, and `check`, which lists the parameters. Returns the exit status.
///
///     int main(int argc, char** argv) { return orrery::main(argc, argv, build); }
int main(int argc, char** argv, const BuildModel& build, ModelDefaults defaults = {});
int main(int argc, char** argv, const MakeSimulation& make, ModelDefaults defaults = {});

}  // namespace orrery
