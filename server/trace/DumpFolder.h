#ifndef LENS_SERVER_TRACE_DUMPFOLDER_H
#define LENS_SERVER_TRACE_DUMPFOLDER_H

#include "lib/Log/Dumps.h"

namespace lens {

/// A temporary log of a folder's files. The folder is that of
/// `--mlir-print-ir-tree-dir`, or has numbered files without banners, of which
/// the first is the input.
Expected<ReadBytes> readDumpFolder(StringRef folder);

} // namespace lens

#endif
