#pragma once

#include <string>

#include "script/python.h"

namespace orrery::script {

/// The process's Python, with the package orrery_script importable. Its thread holds the GIL throughout.
class Interpreter {
public:
    /// Throws ScriptError if there is one already, or it cannot start.
    Interpreter();
    Interpreter(const Interpreter&) = delete;
    Interpreter& operator=(const Interpreter&) = delete;
    ~Interpreter();
};

/// Both clear Python's error indicator, and give what it held: the exception, or what Python would print for it.
[[nodiscard]] Ref takeError();
[[nodiscard]] std::string takeTraceback();

}  // namespace orrery::script
