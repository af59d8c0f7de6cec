// Turns jobs and replies into bytes, and back.

#ifndef LENS_SERVER_POOL_CODEC_H
#define LENS_SERVER_POOL_CODEC_H

#include "lib/Support/LLVM.h"

namespace lens {

/// `T` is one of the types that Codec.cpp lists at its end.
template <typename T>
std::string encode(const T &value);

/// `bytes` must come from `encode`, in this same program.
template <typename T>
T decode(std::string bytes);

} // namespace lens

#endif
