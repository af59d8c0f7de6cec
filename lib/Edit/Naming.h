// Names the values and blocks of a result after the user's.

#ifndef LENS_EDIT_NAMING_H
#define LENS_EDIT_NAMING_H

#include "lib/Edit/Correspondence.h"

namespace lens {

struct ChosenName {
  std::string name;
  /// The user may group an op's results in another way than the printer.
  unsigned index = 0;
  unsigned groupSize = 1;
  /// The written item whose value had this name, or `noId`.
  Id namedAfter = noId;

  std::string asUse() const {
    return groupSize == 1 ? name : name + "#" + std::to_string(index);
  }
};

/// One for each definition of the result. No two clash.
std::vector<ChosenName> chooseNames(const Correspondence &texts);

} // namespace lens

#endif
