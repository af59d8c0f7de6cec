#ifndef LENS_SERVER_WORKSPACE_SNAPSHOT_H
#define LENS_SERVER_WORKSPACE_SNAPSHOT_H

#include "lib/Syntax/Units.h"
#include <atomic>
#include <mutex>

namespace lens {

/// One version of a document. It is indexed when first asked, so versions that
/// are typed over cost nothing. Safe on any thread.
class Snapshot {
public:
  Snapshot(std::string name, std::shared_ptr<const Text> text,
           int64_t version = 0)
      : name(std::move(name)), version(version), sharedText(std::move(text)) {}
  /// For text that is indexed already.
  Snapshot(std::string name, std::shared_ptr<const Text> text,
           std::shared_ptr<const Listing> listing)
      : Snapshot(std::move(name), std::move(text)) {
    std::call_once(indexed, [&] { lazyListing = std::move(listing); });
  }
  /// A version that follows `earlier`, and whose index starts from its.
  Snapshot(const Snapshot &earlier, std::shared_ptr<const Text> text,
           int64_t version)
      : Snapshot(earlier.name, std::move(text), version) {
    newestListing = earlier.newestListing.load();
    newestKeys = earlier.newestKeys.load();
  }

  /// The file's name in messages and locations.
  const std::string name;
  const int64_t version;

  const Text &text() const { return *sharedText; }
  const std::shared_ptr<const Text> &shareText() const { return sharedText; }
  const Listing &listing() const {
    std::call_once(indexed, [&] {
      lazyListing =
          std::make_shared<Listing>(sharedText, newestListing.load().get());
      newestListing = lazyListing;
    });
    return *lazyListing;
  }
  const Units &units() const {
    std::call_once(divided, [&] {
      lazyUnits.emplace(listing(), newestKeys.load().get());
      newestKeys = std::make_shared<Units::KeyCache>(lazyUnits->cachedKeys());
    });
    return *lazyUnits;
  }

private:
  std::shared_ptr<const Text> sharedText;
  mutable std::once_flag indexed;
  mutable std::once_flag divided;
  mutable std::shared_ptr<const Listing> lazyListing;
  /// Those of this version, or else of the last one before it that has them.
  mutable std::atomic<std::shared_ptr<const Listing>> newestListing;
  mutable std::atomic<std::shared_ptr<const Units::KeyCache>> newestKeys;
  mutable std::optional<Units> lazyUnits;
};

using SnapshotPtr = std::shared_ptr<const Snapshot>;

} // namespace lens

#endif
