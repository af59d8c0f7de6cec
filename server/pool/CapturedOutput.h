#ifndef LENS_SERVER_POOL_CAPTUREDOUTPUT_H
#define LENS_SERVER_POOL_CAPTUREDOUTPUT_H

#include <string>

namespace lens {

constexpr size_t maxKeptOutputBytes = 16 << 20;

/// Empties the file that a worker's stdout and stderr both append to, and gives
/// what it held. The worker calls this after each pass, and the front process
/// after a crash.
std::string takeCapturedOutput(int file);

} // namespace lens

#endif
