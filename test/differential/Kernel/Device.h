#ifndef LENS_TEST_DIFFERENTIAL_KERNEL_DEVICE_H
#define LENS_TEST_DIFFERENTIAL_KERNEL_DEVICE_H

#include "lib/Support/LLVM.h"

namespace lens::differential {

using Words = std::vector<uint32_t>;

struct Binding {
  Words words;
  /// Otherwise it is a storage buffer.
  bool isUniform = false;
};

/// Runs one workgroup of an entry point on the Vulkan device that is the CPU.
/// Buffer `i` is binding `i` of set 0. Any failure of Vulkan ends the process.
void runOnDevice(ArrayRef<uint32_t> code, const std::string &entryPoint,
                 llvm::MutableArrayRef<Binding> buffers);

} // namespace lens::differential

#endif
