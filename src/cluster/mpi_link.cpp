// All that Orrery asks of MPI. An error in MPI itself, such as a lost rank, ends the whole job.

#include "cluster/mpi_link.h"

#include <mpi.h>

#include <algorithm>

namespace orrery {
namespace {

class MpiLink final : public Peers::Link {
public:
    using Link::Link;
    MpiLink(const MpiLink&) = delete;
    MpiLink& operator=(const MpiLink&) = delete;

    ~MpiLink() override {
        // A launcher kills the others as soon as one ends with an error, and they may still be writing.
        MPI_Barrier(MPI_COMM_WORLD);
        MPI_Finalize();
    }

private:
    /// MPI counts in ints.
    static constexpr std::size_t kMostAtOnce = std::size_t{1} << 30;

    void sumEach(std::span<std::uint64_t> values) override {
        MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_UINT64_T, MPI_SUM,
                      MPI_COMM_WORLD);
    }

    Parcels exchange(Parcels sent) override {
        std::vector<std::uint64_t> sizes(sent.size());
        std::ranges::transform(sent, sizes.begin(), [](const Parcel& parcel) { return parcel.bytes.size(); });
        MPI_Alltoall(MPI_IN_PLACE, 1, MPI_UINT64_T, sizes.data(), 1, MPI_UINT64_T, MPI_COMM_WORLD);
        Parcels received(sent.size());
        std::vector<MPI_Request> requests;
        const auto post = [&](const auto& start, std::vector<std::byte>& bytes, int rank) {
            for (std::size_t at = 0; at < bytes.size(); at += kMostAtOnce) {
                start(&bytes[at], static_cast<int>(std::min(kMostAtOnce, bytes.size() - at)), MPI_BYTE, rank, 0,
                      MPI_COMM_WORLD, &requests.emplace_back());
            }
        };
        for (int rank = 0; rank < std::ssize(sent); ++rank) {
            received[rank].bytes.resize(sizes[rank]);
            post(MPI_Irecv, received[rank].bytes, rank);
            post(MPI_Isend, sent[rank].bytes, rank);
        }
        MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
        return received;
    }
};

int sizeOf(MPI_Comm group) {
    int size = 0;
    MPI_Comm_size(group, &size);
    return size;
}

}  // namespace
}  // namespace orrery

orrery::Peers::Link* orreryOpenMpiLink() {
    int granted = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm machine = MPI_COMM_NULL;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
    const int onThisMachine = orrery::sizeOf(machine);
    MPI_Comm_free(&machine);
    return new orrery::MpiLink(rank, orrery::sizeOf(MPI_COMM_WORLD), onThisMachine);
}
