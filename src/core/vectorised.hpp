#pragma once

// Before a function that loops over every tile of a step. It is built for each width of vector
// instructions, and the widest that the processor has is used.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__clang__)
#define TILESCOPE_VECTORISED [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define TILESCOPE_VECTORISED
#endif
