// The named values of a file or a link, and the one way in which they become numbers. A value that
// is missing or wrong gives a harmless result and leaves an error, so a reader checks once, at its
// end. Names ignore letter case. Not thread-safe.

#ifndef MANDEL_FORMATS_LOCATION_FIELDS_H_
#define MANDEL_FORMATS_LOCATION_FIELDS_H_

#include <cstdint>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "formats/location/location.h"

namespace mandel::location {

class Fields {
 public:
  // Giving a name two different values is an error only if the name is then read.
  void Add(std::string_view name, std::string_view value);
  // Takes "name=value".
  absl::Status AddSetting(std::string_view setting);
  // For those of the names that have no value.
  void AddDefaults(std::initializer_list<std::pair<std::string_view, std::string_view>> defaults);
  // Adds the parts of a value, each named as it is and then by one of `parts`: "view re".
  void Split(std::string_view name, std::string_view separators,
             std::initializer_list<std::string_view> parts);
  bool Has(std::string_view name) const;

  // These need the value to be there.
  std::string Text(std::string_view name);
  std::string Coordinate(std::string_view name);
  std::string Radius(std::string_view name);
  // The radius that a zoom factor stands for, where 1 shows the radius `whole`.
  std::string RadiusOfZoom(std::string_view name, int whole = 2);
  std::string RadiusOfHeight(std::string_view name);
  uint32_t Whole(std::string_view name);

  // These do not. "true" and "false" are 1 and 0.
  double Number(std::string_view name, double otherwise = 0);
  bool IsOn(std::string_view name) { return Number(name) != 0; }

  // Whichever options there are, each named `prefix` and its own name.
  std::map<std::string, std::string> Options(std::string_view prefix);

  // Records that the value breaks `rule`, such as "must be even".
  void Refuse(std::string_view name, std::string_view rule);

  // The names of the values that nothing has read.
  std::vector<std::string> Unread() const;
  void WarnOfUnread(Location& location) const;

  // The first error so far.
  const absl::Status& status() const { return status_; }
  absl::StatusOr<Location> Finish(Location location) const;

 private:
  struct Value {
    std::string text;
    bool ambiguous = false;
    bool read = false;
  };

  std::map<std::string, Value> values_;
  absl::Status status_;
};

// `dividend` / `number` to so many digits, which turns a zoom factor into a radius and back.
absl::StatusOr<std::string> Quotient(int dividend, std::string_view number, int digits);

}  // namespace mandel::location

#endif  // MANDEL_FORMATS_LOCATION_FIELDS_H_
