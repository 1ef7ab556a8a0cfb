#include "cli/app/progress_bar.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "run/wording.h"

namespace orrery {
namespace {

constexpr const char* kWipeLine = "\r\x1b[K";

int terminalColumns() {
    winsize size{};
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

std::string barOf(double share, int width) {
    std::string bar;
    for (int cell = 0; cell < width; ++cell) bar += cell + 0.5 < share * width ? "█" : "░";
    return bar;
}

}  // namespace

ProgressBar::ProgressBar(std::function<State()> read)
    : read_(std::move(read)), first_(read_().done), terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (due_ > start_) draw(Clock::now() - start_, true);
}

void ProgressBar::update() {
    using namespace std::chrono_literals;
    const Clock::time_point now = Clock::now();
    if (now < due_) return;
    due_ = now + (terminal_ ? 100ms : std::clamp<Clock::duration>((now - start_) / 4, 2s, 10min));
    draw(now - start_, false);
}

void ProgressBar::draw(Clock::duration elapsed, bool last) const {
    const auto [done, total, words] = read_();
    const double share = done >= total ? 1 : static_cast<double>(done) / static_cast<double>(total);
    std::string text = fmt::format("{:3}%  {}", static_cast<int>(share * 100), words);
    if (done > first_ && !last) {
        const double toGo = static_cast<double>(total - done) / static_cast<double>(done - first_);
        text += ", " + timeSpan(std::chrono::duration<double>(elapsed).count() * toGo) + " left";
    }

    // A line that wrapped could not be wiped.
    const int columns = terminalColumns() - 1;
    const int barWidth = std::clamp(columns - 60, 0, 30);
    text = terminal_ ? fmt::format("{}{} {:.{}}{}", kWipeLine, barOf(share, barWidth), text,
                                   std::max(columns - barWidth - 1, 0), last ? "\n" : "")
                     : fmt::format("{} {}\n", barOf(share, 20), text);
    std::fputs(text.c_str(), stderr);
}

}  // namespace orrery
