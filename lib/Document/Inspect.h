#ifndef LENS_DOCUMENT_INSPECT_H
#define LENS_DOCUMENT_INSPECT_H

#include "lib/Assist/Inspection.h"
#include "lib/Syntax/Text.h"

namespace lens {

/// For the op, or the definition of an alias, whose name is at `name`. The IR
/// need not verify.
Inspection inspect(const std::string &text, Offset name);

} // namespace lens

#endif
