// An edit prints the locations that the user wrote, and none that the parser
// has added.

#ifndef LENS_EDIT_LOCATIONS_H
#define LENS_EDIT_LOCATIONS_H

#include "lib/Syntax/Text.h"

namespace lens {

/// Whether the user wrote the location of any op or argument.
bool hasLocations(const Text &text);

/// In a tool's print without aliases, turns the locations that its parser added
/// into `unknown`, whatever file name it has read `written` under.
std::string dropParserLocations(const Text &printed, const Text &written);

/// Drops each `loc(unknown)` that follows an op or an argument.
std::string withoutUnknownLocations(const Text &printed);

} // namespace lens

#endif
