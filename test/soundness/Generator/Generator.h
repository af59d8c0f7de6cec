#ifndef LENS_TEST_SOUNDNESS_GENERATOR_GENERATOR_H
#define LENS_TEST_SOUNDNESS_GENERATOR_GENERATOR_H

#include <cstdint>
#include <string>

namespace lens::soundness {

/// One function, with an op on each line and a name of its own for each value.
std::string generateFunction(uint64_t seed);

} // namespace lens::soundness

#endif
