#pragma once

#include <orrery/engine/peers.h>

/// Starts MPI, and links all the ranks of the job. Deleting the link waits for them all, and ends MPI.
extern "C" orrery::Peers::Link* orreryOpenMpiLink();
