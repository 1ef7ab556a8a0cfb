#include "serve/viewer/gallery.h"

#include <stdexcept>
#include <utility>

namespace orrery::viewer {

template <class Change>
void Gallery::report(const Change& change) {
    const std::scoped_lock lock(mutex_);
    change(news_);
    hasNews_ = true;
    arrived_.notify_one();
}

class Gallery::Listener final : public http::SocketListener {
public:
    Listener(std::shared_ptr<Gallery> gallery, std::uint64_t number) : gallery_(std::move(gallery)), number_(number) {}

    ~Listener() override {
        gallery_->report([&](News& news) { news.seats.erase(number_); });
    }

    void received(std::string_view text, http::Content) override {
        auto message = parseMessage(text);
        gallery_->report([&](News& news) {
            Seat& seat = news.seats.at(number_);
            if (auto* view = std::get_if<View>(&message)) {
                seat.view = std::move(*view);
                ++seat.views;
            } else if (auto* order = std::get_if<Order>(&message)) {
                if (news.orders.size() >= kMaxWaitingOrders) throw std::length_error("too many orders are waiting");
                order->from = number_;
                news.orders.push_back(std::move(*order));
            } else if (std::holds_alternative<Ping>(message)) {
                seat.socket->send("", http::Content::Text);
            } else {
                ++seat.acks;
            }
        });
    }

private:
    std::shared_ptr<Gallery> gallery_;
    std::uint64_t number_;
};

std::unique_ptr<http::SocketListener> Gallery::seat(std::shared_ptr<http::Socket> socket) {
    report([&](News& news) { news.seats[++seated_] = {std::move(socket)}; });
    return std::make_unique<Listener>(shared_from_this(), seated_);
}

Gallery::News Gallery::takeNews() {
    const std::scoped_lock lock(mutex_);
    hasNews_ = false;
    return {news_.seats, std::exchange(news_.orders, {})};
}

void Gallery::waitForNews(std::chrono::steady_clock::time_point until) {
    std::unique_lock lock(mutex_);
    arrived_.wait_until(lock, until, [&] { return hasNews(); });
}

}  // namespace orrery::viewer
