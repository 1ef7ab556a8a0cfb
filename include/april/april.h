#pragma once

#include <cstdint>

#include <april/ref.h>
#include <orrery/engine/archive.h>
#include <orrery/engine/random.h>
#include <orrery/engine/types.h>

namespace april {

/// Names a kind of actor, component or event within one world. An individual has an orrery::Id instead.
using ID = std::uint64_t;
inline constexpr ID InvalidId = 0;

using orrery::Archive;
using orrery::Energy;

/// The stream of the world that is calling this code; outside one, a stream of this thread with a fixed seed.
[[nodiscard]] orrery::Random& callingStream();

}  // namespace april

// `owner` only tells the reader whose reference it is.
#define INC_REF(p, owner) (static_cast<void>(owner), (p)->incRef())
#define DEC_REF(p, owner) (static_cast<void>(owner), (p)->decRef())
#define REMOVE_CONSTRUCTOR_REF(p) ((p)->decRef())
#define OWN_CREF(p, owner) static_cast<void>(owner)

#define RAND_0_1 (::april::callingStream().unit())
#define RAND_ARROUND_0 (RAND_0_1 - 0.5)
#define RAND_ARROUND_1 (RAND_0_1 + 0.5)
#define RANDINT_0_MAX(m) (static_cast<decltype((m) + 0)>(::april::callingStream().below((m) > 0 ? (m) : 0)))
