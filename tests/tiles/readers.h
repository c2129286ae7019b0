// Reads each kind of pyramid by its specification, with none of the writers' code. A fault in one
// ends the program.

#ifndef MANDEL_TESTS_TILES_READERS_H_
#define MANDEL_TESTS_TILES_READERS_H_

#include <cstddef>
#include <map>
#include <string>

namespace mandel {

struct StoredPyramid {
  std::map<std::string, std::string> tiles;  // By Z/X/Y.
  std::map<std::string, std::string> metadata;
  size_t files = 0;  // How many are really stored.
  bool has_leaves = false;
};

// By the ending of its name.
StoredPyramid ReadPyramid(const std::string& path);

}  // namespace mandel

#endif  // MANDEL_TESTS_TILES_READERS_H_
