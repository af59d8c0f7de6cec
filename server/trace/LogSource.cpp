#include "lib/Log/DumpLog.h"
#include "lib/Tool/ToolMessages.h"
#include "server/trace/Sources.h"
#include "server/trace/StoredSource.h"

namespace lens {

namespace {

class LogSource final : public StoredSource {
public:
  explicit LogSource(std::shared_ptr<const DumpLog> log)
      : log(std::move(log)) {}

private:
  std::vector<StepRecord> outline() const override {
    std::vector<StepRecord> records;
    for (const LoggedStep &step : log->steps()) {
      records.push_back({step.name, step.outcome});
      extractDiagnostics(records.back().outcome, nullptr);
    }
    return records;
  }
  std::string textOf(size_t step) const override { return log->textAt(step); }
  uint64_t sizeOf(size_t step) const override { return log->sizeAt(step); }

  std::shared_ptr<const DumpLog> log;
};

} // namespace

std::shared_ptr<TraceSource> makeLogSource(std::shared_ptr<const DumpLog> log) {
  return std::make_shared<LogSource>(std::move(log));
}

} // namespace lens
