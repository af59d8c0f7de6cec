#ifndef LENS_SERVER_POOL_DESCENDANTS_H
#define LENS_SERVER_POOL_DESCENDANTS_H

#include <sys/types.h>
#include <vector>

namespace lens {

/// The children of a process, theirs, and so on.
std::vector<pid_t> descendantsOf(pid_t process);

/// Kills a worker with its process group, and with the descendants that have a
/// group of their own, as those of `timeout` do.
void killWithDescendants(pid_t worker);

} // namespace lens

#endif
