#pragma once

#include <algorithm>
#include <barrier>
#include <cstdlib>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include <orrery/engine/peers.h>

namespace orrery {

/// Ranks that are threads of the test, so that sanitizers see them and no launcher is needed.
class Ranks {
public:
    explicit Ranks(int count) : together_(count), sums_(count), sent_(count), bytesSent_(count) {}

    /// Runs `work` on every rank, as a program does. Returns what the rank that reports a failure said, or nothing.
    std::string run(const std::function<void(Peers)>& work) {
        std::string failure;
        std::vector<std::jthread> threads;
        threads.reserve(sent_.size());
        for (int rank = 0; rank < std::ssize(sent_); ++rank) {
            threads.emplace_back([&, rank] {
                Link link(*this, rank);
                try {
                    work(Peers(link));
                    Peers(link).meet();
                } catch (const std::exception& error) {
                    if (Peers(link).fail(error.what())) failure = error.what();
                }
            });
        }
        threads.clear();
        return failure;
    }

    /// In parcels.
    [[nodiscard]] std::size_t bytesSentBy(int rank) const { return bytesSent_[rank]; }

private:
    class Link final : public Peers::Link {
    public:
        Link(Ranks& all, int rank) : Peers::Link(rank, static_cast<int>(all.sent_.size()), 1), all_(all), own_(rank) {}

    private:
        void sumEach(std::span<std::uint64_t> values) override {
            all_.sums_[own_] = values;
            all_.together_.arrive_and_wait();
            for (std::size_t rank = 1; own_ == 0 && rank < all_.sums_.size(); ++rank) add(all_.sums_[rank], values);
            all_.together_.arrive_and_wait();
            if (own_ != 0) std::ranges::copy(all_.sums_[0], values.begin());
            all_.together_.arrive_and_wait();
        }

        static void add(std::span<const std::uint64_t> terms, std::span<std::uint64_t> sums) {
            if (terms.size() != sums.size()) std::abort();  // The ranks are in different calls.
            std::uint64_t* sum = sums.data();
            for (const std::uint64_t *term = terms.data(), *end = term + terms.size(); term != end; ++term)
                *sum++ += *term;
        }

        Parcels exchange(Parcels sent) override {
            for (const Parcel& parcel : sent) all_.bytesSent_[own_] += parcel.bytes.size();
            all_.sent_[own_] = std::move(sent);
            all_.together_.arrive_and_wait();
            Parcels received;
            for (Parcels& others : all_.sent_) received.push_back(std::move(others.at(own_)));
            all_.together_.arrive_and_wait();
            return received;
        }

        Ranks& all_;
        int own_;
    };

    std::barrier<> together_;
    std::vector<std::span<std::uint64_t>> sums_;
    std::vector<Parcels> sent_;
    std::vector<std::size_t> bytesSent_;
};

}  // namespace orrery
