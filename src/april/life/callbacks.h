#pragma once

#include <exception>
#include <mutex>
#include <utility>
#include <vector>

#include <april/logic/world.h>

namespace april {

/// Lets users' code do anything while a world is calling it.
class Callbacks {
public:
    /// Stands around every call into users' code. While one is open the world lasts, what was dropped is kept, and
    /// callingStream() is the world's.
    class Scope {
    public:
        explicit Scope(World& world);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        Ref<World> world_;
        World* outerCaller_;
    };

    [[nodiscard]] bool inside() const { return depth_ > 0; }

    /// Releases the reference when the outermost scope closes, since the object's own code may be running now.
    void drop(Ref<Counted> object) { dropped_.push_back(std::move(object)); }

    /// Runs `call`, and keeps the first exception for takeError(). Any thread may call it.
    template <class Call>
    void guard(const Call& call) {
        try {
            call();
        } catch (...) {
            const std::scoped_lock lock(errorMutex_);
            if (!error_) error_ = std::current_exception();
        }
    }

    [[nodiscard]] std::exception_ptr takeError() { return std::exchange(error_, nullptr); }

private:
    void releaseDropped();

    int depth_ = 0;
    std::vector<Ref<Counted>> dropped_;
    std::mutex errorMutex_;
    std::exception_ptr error_;
};

}  // namespace april
