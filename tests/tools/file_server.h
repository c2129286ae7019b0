// Serves fixed files over HTTP on loopback, one request at a time, until it is destroyed.
// Its methods are thread-safe.

#ifndef MANDEL_TESTS_TOOLS_FILE_SERVER_H_
#define MANDEL_TESTS_TOOLS_FILE_SERVER_H_

#include <atomic>
#include <map>
#include <string>
#include <thread>

namespace mandel {

class FileServer {
 public:
  // `files` maps paths such as "/name" to contents. Any other path gets 404.
  explicit FileServer(std::map<std::string, std::string> files);
  FileServer(const FileServer&) = delete;
  FileServer& operator=(const FileServer&) = delete;
  ~FileServer();

  std::string Url(const std::string& path) const;
  int requests() const { return requests_; }

 private:
  void Answer(int connection);

  const std::map<std::string, std::string> files_;
  const int listener_;
  int port_ = 0;
  std::atomic<int> requests_ = 0;
  std::thread thread_;
};

}  // namespace mandel

#endif  // MANDEL_TESTS_TOOLS_FILE_SERVER_H_
