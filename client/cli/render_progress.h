// The progress bar of a render: its reference orbit, if it has one, and then its pixels, each with
// the time left. Not thread-safe.

#ifndef MANDEL_CLIENT_CLI_RENDER_PROGRESS_H_
#define MANDEL_CLIENT_CLI_RENDER_PROGRESS_H_

#include <string>

#include "client/frame_sink.h"
#include "client/frontend/progress_bar.h"
#include "client/frontend/time_left.h"

namespace mandel::cli {

class RenderProgress {
 public:
  // A sink that only shows progress. It must not outlive this object.
  FrameSink Sink();

  // Of a survey, which comes before the render.
  void Show(const v1::SurveyProgress& survey);

  // `detail` stands before the time left.
  void Show(double share, const std::string& detail = "");

 private:
  ProgressBar bar_;
  TimeLeft orbit_time_left_;
  TimeLeft time_left_;
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_CLI_RENDER_PROGRESS_H_
