#pragma once

#include <memory>
#include <string_view>

#include <orrery/engine/peers.h>

namespace orrery {

/// This process as one of the ranks that mpirun, mpiexec or srun has started. Without those it is alone, and MPI is
/// not even loaded.
class Launch {
public:
    /// Only reads the environment.
    Launch();

    /// Meets the other ranks; from then on only the leader's standard output is shown. Throws InputError if this build
    /// cannot.
    void join();

    [[nodiscard]] Peers peers() const { return link_ ? Peers(*link_) : Peers(); }

    /// The threads that a rank has to itself.
    [[nodiscard]] int threads() const;

    /// Tells the other ranks, and returns whether it falls to this one to report the failure.
    [[nodiscard]] bool fail(std::string_view message) const { return link_ ? peers().fail(message) : rank_ == 0; }

private:
    int rank_ = 0;  ///< Both as the launcher says.
    int ranks_ = 1;
    std::unique_ptr<Peers::Link> link_;
};

}  // namespace orrery
