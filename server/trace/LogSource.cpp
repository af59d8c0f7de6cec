#include "lib/Log/Compilations.h"
#include "lib/Log/DumpLog.h"
#include "lib/Tool/ToolMessages.h"
#include "server/trace/Sources.h"
#include "server/trace/StoredSource.h"

namespace lens {

namespace {

class LogSource final : public StoredSource {
public:
  explicit LogSource(std::shared_ptr<const DumpLog> log)
      : StoredSource(Capabilities()), log(std::move(log)) {}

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
  std::vector<StepRecord> innerStepsOf(size_t step,
                                       bool withIR) const override {
    return log->innerStepsOf(step, withIR);
  }
  uint64_t sizeOf(size_t step) const override { return log->sizeAt(step); }

  std::shared_ptr<const DumpLog> log;
};

} // namespace

Expected<std::vector<Compilation>> readLog(const ReadBytes &log) {
  Expected<std::vector<DumpLog::Ptr>> logs = DumpLog::readAll(log);
  if (!logs)
    return logs.takeError();
  std::vector<Compilation> compilations;
  for (const DumpLog::Ptr &part : *logs)
    compilations.push_back({nameOfCompilation(part->textAt(0)),
                            part->steps().size() - 1,
                            std::make_shared<LogSource>(part)});
  return compilations;
}

} // namespace lens
