#include <gmock/gmock.h>

#include <numeric>

#include <orrery/engine/archive_file.h>
#include <orrery/engine/simulation.h>

#include "support/ranks.h"
#include "support/scratch.h"

namespace orrery {

using testing::ElementsAre;

TEST(PeersOnThreads, AddUpAndLineUp) {
    const auto work = [](Peers peers) {
        const auto rank = static_cast<std::uint64_t>(peers.rank());
        EXPECT_EQ(peers.sum(rank + 1), 6);
        EXPECT_TRUE(peers.any(rank == 2));
        EXPECT_FALSE(peers.any(false));
        EXPECT_THAT(peers.gather(static_cast<char>('a' + rank)), ElementsAre('a', 'b', 'c'));
        EXPECT_EQ(peers.fold(-0.5 * peers.rank(), std::ranges::min), -1);
        EXPECT_EQ(peers.lineUp(10).before, 10 * rank);
        EXPECT_EQ(peers.lineUp(rank).total, 3);
        EXPECT_EQ(peers.firstText(std::string(rank, 'x')), "x");
        EXPECT_EQ(peers.sum(peers.shareOf(11).second - peers.shareOf(11).first), 11);
        EXPECT_THROW(peers.requireAlone("this"), std::invalid_argument);
    };
    EXPECT_EQ(Ranks(3).run(work), "");
}

TEST(PeersOnThreads, ExchangeParcels) {
    const auto work = [](Peers peers) {
        Parcels parcels = peers.parcels();
        for (int to = 0; to < peers.count(); ++to) parcels[to].put((10 * peers.rank()) + to);
        parcels = peers.exchange(std::move(parcels));
        for (int from = 0; from < peers.count(); ++from) {
            EXPECT_EQ(parcels[from].take<int>(), (10 * from) + peers.rank());
            EXPECT_FALSE(parcels[from].hasMore());
            EXPECT_THROW(parcels[from].take<char>(), std::logic_error);
        }
    };
    for (const int count : {1, 3}) EXPECT_EQ(Ranks(count).run(work), "");
}

TEST(PeersOnThreads, LeaveNobodyWaitingForOneThatFailed) {
    std::atomic<int> told = 0;
    const auto work = [&](Peers peers) {
        if (peers.rank() % 2 == 1) throw std::runtime_error("rank " + std::to_string(peers.rank()));
        try {
            static_cast<void>(peers.exchange(peers.parcels()));
        } catch (const PeerFailure& failure) {
            told += std::string(failure.what()) == "rank 1" ? 1 : 0;
            throw;
        }
    };
    EXPECT_EQ(Ranks(4).run(work), "rank 1");
    EXPECT_EQ(told, 2);
}

TEST(PeersOnThreads, ShareOneLedger) {
    const auto work = [](Peers peers) {
        const Peers::Invitation invitation(peers);
        Simulation simulation;
        EXPECT_FALSE(Simulation().peers().several());
        simulation.ledger().setTotal(100);
        simulation.onOwnShare([&] {
            simulation.ledger().bookDrawn(10 + peers.rank());
            simulation.onOwnShare([&] { EXPECT_EQ(simulation.ledger().free(), 79); });
            simulation.ledger().bookReleased(1);
        });
        EXPECT_EQ(simulation.ledger().free(), 81);
        simulation.onOwnShare([&] { simulation.ledger().bookDrawn(50); });
    };
    EXPECT_THAT(Ranks(2).run(work), testing::HasSubstr("more energy than is free"));
}

using SharedArchives = scratch::InScratchFolder;

TEST_F(SharedArchives, AreOneFileThatAnyNumberOfRanksRead) {
    // Shares of no, under one and over two blocks.
    const std::vector<std::size_t> starts{0, 0, 1000, 700'000};
    std::vector<std::uint32_t> values(starts.back());
    std::iota(values.begin(), values.end(), 0);
    const auto write = [&](Peers peers) {
        const std::span own(values.data() + starts[peers.rank()], values.data() + starts[peers.rank() + 1]);
        Archive archive;
        archive.lendShare("large", ValueType::U32, std::as_bytes(own), peers);
        archive.lendShare("small", ValueType::U32, std::as_bytes(own.first(own.empty() ? 0 : 1)), peers);
        archive.put("whole", values);
        writeArchive(archive, "file", Workers(2), peers);
    };
    ASSERT_EQ(Ranks(3).run(write), "");
    const Archive archive = readArchive("file");
    EXPECT_TRUE(archive.get<std::vector<std::uint32_t>>("large") == values);
    EXPECT_TRUE(archive.get<std::vector<std::uint32_t>>("whole") == values);
    EXPECT_THAT(archive.get<std::vector<std::uint32_t>>("small"), ElementsAre(0, 1000));

    const auto read = [&](Peers peers) {
        const auto [first, last] = peers.shareOf(values.size());
        std::vector<std::uint32_t> own(last - first);
        const Archive shared = readArchive("file", 1, peers);
        shared.fillShare("large", ValueType::U32, first * 4, std::as_writable_bytes(std::span(own)));
        EXPECT_TRUE(std::ranges::equal(own, std::span(values).subspan(first, own.size())));
        EXPECT_THROW(shared.fillShare("small", ValueType::U32, 4, std::as_writable_bytes(std::span(own))),
                     ArchiveError);
    };
    EXPECT_EQ(Ranks(4).run(read), "");
}

}  // namespace orrery
