#pragma once

// g++ tells of a sanitizer by a macro, and clang by a feature.
#if defined(__has_feature)
#define ORRERY_UNDER_ASAN __has_feature(address_sanitizer)
#define ORRERY_UNDER_TSAN __has_feature(thread_sanitizer)
#else
#define ORRERY_UNDER_ASAN __SANITIZE_ADDRESS__
#define ORRERY_UNDER_TSAN __SANITIZE_THREAD__
#endif
