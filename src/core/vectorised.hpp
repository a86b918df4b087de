#pragma once

// Before a function that loops over every tile of a step. It is also built for AVX2, which is used
// where the processor has it. AVX-512 is slower, since most loops cover a few dozen tiles.
//
// It reads the other lists through pointers, since a check of each index would rule out vectors.
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__SANITIZE_THREAD__) && \
    !defined(__clang__)
#define TILESCOPE_VECTORISED [[gnu::target_clones("avx2", "default")]]
#else
#define TILESCOPE_VECTORISED
#endif
