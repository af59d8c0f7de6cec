#include "server/trace/Sources.h"

namespace lens {

namespace {

class TextSource final : public TraceSource {
public:
  explicit TextSource(SnapshotPtr file) : file(std::move(file)) {}

  Error read(ReadOptions, function_ref<void()> onProgress,
             const std::stop_token &) override {
    const Text &text = file->text();
    current.setUnobservedInput({StepStatus::Changed},
                               text[{text.start(), text.size()}].str(),
                               file->listing());
    onProgress();
    return Error::success();
  }
  const Trace &trace() const override { return current; }

private:
  SnapshotPtr file;
  Trace current{{.hasPipeline = true, .isParsed = false}};
};

} // namespace

std::shared_ptr<TraceSource> makeTextSource(SnapshotPtr file) {
  return std::make_shared<TextSource>(std::move(file));
}

} // namespace lens
