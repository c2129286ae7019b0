// What writing a database needs of SQLite. The library is loaded on first use, since it brings ICU
// with it, which would slow the start of every other command. Not thread-safe.

#ifndef MANDEL_CLIENT_TILES_SQLITE_H_
#define MANDEL_CLIENT_TILES_SQLITE_H_

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <variant>

#include "absl/status/statusor.h"

struct sqlite3;
struct sqlite3_stmt;

namespace mandel::cli {

class Database {
 public:
  struct Blob {
    std::string_view bytes;
  };
  using Value = std::variant<int64_t, std::string_view, Blob>;

  // Fails if this machine lacks the library.
  static absl::Status CheckLibrary();
  static absl::StatusOr<std::unique_ptr<Database>> Create(const std::filesystem::path& path);
  ~Database();

  // Runs one statement, with `values` for its question marks. `sql` must outlive the object.
  absl::Status Run(std::string_view sql, std::initializer_list<Value> values = {});

 private:
  explicit Database(const std::filesystem::path& path);

  absl::Status Failure() const;

  const std::string name_;  // For messages.
  sqlite3* connection_ = nullptr;
  std::map<std::string_view, sqlite3_stmt*> statements_;
};

}  // namespace mandel::cli

#endif  // MANDEL_CLIENT_TILES_SQLITE_H_
