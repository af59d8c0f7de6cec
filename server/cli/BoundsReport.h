// Facts about bounds, for the terminal and as JSON.

#ifndef LENS_SERVER_CLI_BOUNDSREPORT_H
#define LENS_SERVER_CLI_BOUNDSREPORT_H

#include "lib/Assist/Facts.h"
#include "lib/Syntax/Listing.h"

namespace lens {

/// The text, with comments under its lines. It leaves out what the line itself
/// says, such as a constant or a static size.
void printAnnotatedListing(const Listing &listing, const Facts &facts,
                           raw_ostream &os);

void printBoundsAsJson(const Text &text, const Facts &facts, raw_ostream &os);

} // namespace lens

#endif
