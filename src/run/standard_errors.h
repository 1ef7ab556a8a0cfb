#pragma once

#include <exception>
#include <stdexcept>

namespace orrery {

/// Calls a model's code, and lets nothing out of it that a handler of std::exception would miss.
template <class Work>
void withStandardErrors(const Work& work) {
    try {
        work();
    } catch (const std::exception&) {
        throw;
    } catch (...) {
        if (!std::current_exception()) throw;  // The thread is being ended.
        throw std::runtime_error("the model threw something that is not a std::exception");
    }
}

}  // namespace orrery
