#ifndef LENS_SERVER_MAIN_RUNCOMMAND_H
#define LENS_SERVER_MAIN_RUNCOMMAND_H

#include "server/cli/Commands.h"

namespace lens {

/// The whole program, which is the front process or a worker.
int runCommand(Arguments arguments);

} // namespace lens

#endif
