#ifndef LENS_ASSIST_COMPLETE_H
#define LENS_ASSIST_COMPLETE_H

#include "lib/Assist/Completions.h"
#include "lib/Assist/NextTokens.h"
#include "lib/Syntax/Units.h"

namespace lens {

/// A list of names is cut to this many: the nearest that match what is typed.
constexpr size_t maxNamesOffered = 1000;

/// Does what `findNextTokens` does, wherever it is safe to run the parser.
using AskParser = function_ref<std::optional<NextTokens>(const std::string &)>;

/// Completes IR. The parser is asked at most once, about the start of one
/// unit's slice. Where it cannot tell, the syntax index makes a guess.
Completions completeAt(const Listing &listing, const Units &units,
                       Offset cursor, AskParser askParser);

} // namespace lens

#endif
