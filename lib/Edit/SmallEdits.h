#ifndef LENS_EDIT_SMALLEDITS_H
#define LENS_EDIT_SMALLEDITS_H

#include "lib/Syntax/Text.h"

namespace lens {

/// Edits, in order, that turn `from` into `to`, except that a line which stays
/// keeps its ending and the blanks before that.
std::vector<TextEdit> smallEdits(const Text &from, const Text &to);

} // namespace lens

#endif
