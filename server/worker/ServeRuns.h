#ifndef LENS_SERVER_WORKER_SERVERUNS_H
#define LENS_SERVER_WORKER_SERVERUNS_H

#include "server/pool/RunJobs.h"

namespace lens {

// These take the file and the checkpoint over, to free them early.

Error serve(ScheduleJob &job, std::string &);
Error serve(StepsJob &job, std::string &file);
Error serve(ExpandJob &job, std::string &file);
Error serve(MomentsJob &job, std::string &file);
Error serve(ReproducerJob &job, std::string &file);
Error serve(BuffersJob &job, std::string &file);
Error serve(TrialsJob &job, std::string &file);

} // namespace lens

#endif
