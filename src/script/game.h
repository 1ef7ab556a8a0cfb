#pragma once

#include <array>
#include <list>
#include <memory>
#include <unordered_map>
#include <vector>

#include <orrery/script/scripts.h>

#include "script/interpreter.h"
#include "script/watchdog.h"

namespace orrery::script {

/// What the native module knows of the running game. The server's own objects hold no reference to a Python object
/// except through this, so they can outlive the interpreter.
class Game {
public:
    /// What there is once for the base and once for the cell.
    struct Half {
        Ref entities = Ref::own(PyDict_New());  ///< By id. It is what keeps a live entity's object.
        std::vector<Ref> classes;               ///< By TypeId.
    };

    Game(bw::Server& itsServer, double scriptSeconds);
    Game(const Game&) = delete;
    Game& operator=(const Game&) = delete;
    ~Game() { current = nullptr; }

    /// Null on every other thread, and once the game has begun to end.
    [[gnu::tls_model("initial-exec")]] static inline thread_local constinit Game* current = nullptr;

    /// Every way into Python: `work` is timed and runs as that side's, and what it raises becomes a ScriptError.
    template <class Work>
    auto run(bw::Side as, const Work& work, int patience = 1) {
        const Visit visit(*this, as, patience);
        try {
            return work();
        } catch (const Raised&) {
            throw ScriptError(takeTraceback());
        }
    }

    [[nodiscard]] Half& half(bw::Side of) { return halves_.at(static_cast<std::size_t>(of)); }

    bw::Server& server;
    bw::Side side = bw::Side::Base;  ///< Whose script is running.
    Ref bridge;                      ///< The module with all that C++ needs from the package.
    std::array<Ref, 3> vectorClasses;
    Ref arrayClass;
    Ref fixedDictClass;
    Ref recordClass;
    std::unordered_map<const char*, Ref> names;  ///< For interned().
    std::vector<Ref> methodNames;                ///< By MethodDef::number.
    std::shared_ptr<std::list<Ref>> callbacks = std::make_shared<std::list<Ref>>();
    Watchdog watchdog;

private:
    class Visit {
    public:
        Visit(Game& game, bw::Side side, int patience) : game_(game), outer_(std::exchange(game.side, side)) {
            game.watchdog.enter(patience);
        }
        Visit(const Visit&) = delete;
        Visit& operator=(const Visit&) = delete;
        ~Visit() {
            game_.watchdog.leave();
            game_.side = outer_;
        }

    private:
        Game& game_;
        bw::Side outer_;
    };

    std::array<Half, 2> halves_;
};

inline Game& game() {
    if (Game::current == nullptr) [[unlikely]]
        fail(PyExc_RuntimeError, "the game can be used only on the server's own thread, while it runs");
    return *Game::current;
}

/// A name that is a literal, made once a game.
[[nodiscard]] PyObject* interned(const char* literal);

}  // namespace orrery::script
