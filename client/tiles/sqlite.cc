#include "client/tiles/sqlite.h"

#include <dlfcn.h>
#include <sqlite3.h>

#include "absl/strings/str_cat.h"
#include "program/status_macros.h"
#include "program/text.h"

namespace mandel::cli {
namespace {

struct SqliteLibrary {
  void* handle = dlopen("libsqlite3.so.0", RTLD_NOW);

#define MANDEL_SQLITE_FUNCTION(name) \
  decltype(&sqlite3_##name) name =   \
      handle == nullptr ? nullptr    \
                        : reinterpret_cast<decltype(name)>(dlsym(handle, "sqlite3_" #name))
  MANDEL_SQLITE_FUNCTION(open);
  MANDEL_SQLITE_FUNCTION(close);
  MANDEL_SQLITE_FUNCTION(errmsg);
  MANDEL_SQLITE_FUNCTION(prepare_v2);
  MANDEL_SQLITE_FUNCTION(bind_int64);
  MANDEL_SQLITE_FUNCTION(bind_text);
  MANDEL_SQLITE_FUNCTION(bind_blob);
  MANDEL_SQLITE_FUNCTION(step);
  MANDEL_SQLITE_FUNCTION(reset);
  MANDEL_SQLITE_FUNCTION(finalize);
#undef MANDEL_SQLITE_FUNCTION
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
