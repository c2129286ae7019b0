#include "client/tiles/sqlite.h"

#include <dlfcn.h>
#include <sqlite3.h>

#include "absl/strings/str_cat.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::cli {
namespace {

struct SqliteLibrary {
  // Becomes a pointer to any function.
  struct Symbol {
    template <class Function>
    operator Function*() const {  // NOLINT(google-explicit-constructor)
      return reinterpret_cast<Function*>(address);
    }
    void* address;
  };
  Symbol Find(const char* name) const { return {handle ? dlsym(handle, name) : nullptr}; }

  void* handle = dlopen("libsqlite3.so.0", RTLD_NOW);
  decltype(&sqlite3_open) open = Find("sqlite3_open");
  decltype(&sqlite3_close) close = Find("sqlite3_close");
  decltype(&sqlite3_errmsg) errmsg = Find("sqlite3_errmsg");
  decltype(&sqlite3_prepare_v2) prepare_v2 = Find("sqlite3_prepare_v2");
  decltype(&sqlite3_bind_int64) bind_int64 = Find("sqlite3_bind_int64");
  decltype(&sqlite3_bind_text) bind_text = Find("sqlite3_bind_text");
  decltype(&sqlite3_bind_blob) bind_blob = Find("sqlite3_bind_blob");
  decltype(&sqlite3_step) step = Find("sqlite3_step");
  decltype(&sqlite3_reset) reset = Find("sqlite3_reset");
  decltype(&sqlite3_finalize) finalize = Find("sqlite3_finalize");
};

const SqliteLibrary& Sqlite() {
  static const SqliteLibrary library;
  return library;
}

int Bind(sqlite3_stmt* statement, int place, const Database::Value& value) {
  if (const auto* number = std::get_if<int64_t>(&value)) {
    return Sqlite().bind_int64(statement, place, *number);
  }
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    return Sqlite().bind_text(statement, place, text->data(), static_cast<int>(text->size()),
                              SQLITE_STATIC);
  }
  const std::string_view bytes = std::get<Database::Blob>(value).bytes;
  return Sqlite().bind_blob(statement, place, bytes.data(), static_cast<int>(bytes.size()),
                            SQLITE_STATIC);
}

}  // namespace

absl::Status Database::CheckLibrary() {
  if (Sqlite().handle != nullptr) return absl::OkStatus();
  return absl::FailedPreconditionError(
      "an .mbtiles file needs SQLite's libsqlite3.so.0. Install it, or write a .pmtiles file");
}

absl::StatusOr<std::unique_ptr<Database>> Database::Create(const std::filesystem::path& path) {
  RETURN_IF_ERROR(CheckLibrary());
  std::unique_ptr<Database> database(new Database(path));
  // SQLite would take a name that begins with "file:" for a URI.
  if (Sqlite().open(("." / path).c_str(), &database->connection_) != SQLITE_OK) {
    return database->Failure();
  }
  return database;
}

Database::Database(const std::filesystem::path& path) : name_(text::Quote(path.native())) {}

Database::~Database() {
  for (const auto& [sql, statement] : statements_) Sqlite().finalize(statement);
  Sqlite().close(connection_);
}

absl::Status Database::Run(std::string_view sql, std::initializer_list<Value> values) {
  sqlite3_stmt*& statement = statements_[sql];
  if (statement == nullptr &&
      Sqlite().prepare_v2(connection_, sql.data(), static_cast<int>(sql.size()), &statement,
                          nullptr) != SQLITE_OK) {
    return Failure();
  }
  for (int place = 0; const Value& value : values) {
    if (Bind(statement, ++place, value) != SQLITE_OK) return Failure();
  }
  Sqlite().step(statement);
  // This gives the step's error.
  return Sqlite().reset(statement) == SQLITE_OK ? absl::OkStatus() : Failure();
}

absl::Status Database::Failure() const {
  return absl::UnknownError(
      absl::StrCat("cannot write ", name_, ": ", Sqlite().errmsg(connection_)));
}

}  // namespace mandel::cli
