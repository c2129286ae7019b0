#include "tests/tools/file_server.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cerrno>
#include <sstream>
#include <system_error>
#include <utility>

namespace mandel {

FileServer::FileServer(std::map<std::string, std::string> files)
    : files_(std::move(files)), listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  socklen_t size = sizeof address;
  if (bind(listener_, generic, size) != 0 || listen(listener_, SOMAXCONN) != 0 ||
      getsockname(listener_, generic, &size) != 0) {
    throw std::system_error(errno, std::system_category());
  }
  port_ = ntohs(address.sin_port);
  thread_ = std::thread([this] {
    for (int connection = 0; (connection = accept(listener_, nullptr, nullptr)) >= 0;) {
      Answer(connection);
      close(connection);
    }
  });
}

FileServer::~FileServer() {
  shutdown(listener_, SHUT_RDWR);  // Makes accept() fail.
  thread_.join();
  close(listener_);
}

std::string FileServer::Url(const std::string& path) const {
  return "http://127.0.0.1:" + std::to_string(port_) + path;
}

void FileServer::Answer(int connection) {
  std::string head;
  for (char c = 0; !head.ends_with("\r\n\r\n") && read(connection, &c, 1) == 1;) head += c;
  std::string method;
  std::string path;
  std::istringstream(head) >> method >> path;
  ++requests_;

  const auto file = files_.find(path);
  const std::string reply = file == files_.end() ? "HTTP/1.0 404 Not Found\r\n\r\n"
                                                 : "HTTP/1.0 200 OK\r\n\r\n" + file->second;
  send(connection, reply.data(), reply.size(), MSG_NOSIGNAL);
}

}  // namespace mandel
