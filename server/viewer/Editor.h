#ifndef LENS_SERVER_VIEWER_EDITOR_H
#define LENS_SERVER_VIEWER_EDITOR_H

#include <functional>
#include <string>
#include <vector>

namespace lens {

/// What a viewer needs of the user's editor. It is empty where there is none.
/// Lines count from 0.
struct Editor {
  /// Goes to a line of a document, which is given by its id.
  std::function<void(const std::string &id, unsigned line)> reveal;
  /// Shows a line of another file, and leaves the focus where it is.
  std::function<void(const std::string &path, unsigned line)> open;
  /// The paths of its folders.
  std::vector<std::string> workspace;
};

} // namespace lens

#endif
