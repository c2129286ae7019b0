// Finds a text in a PNG, wherever and however an editor has stored it. The function is pure.

#ifndef MANDEL_FORMATS_PNG_TEXTS_H_
#define MANDEL_FORMATS_PNG_TEXTS_H_

#include <string>
#include <string_view>
#include <vector>

namespace mandel::png {

// The first few of tEXt, zTXt and iTXt with that keyword, in any letter case. `bytes` may lack the
// middle of the file. A text that is damaged, or that unpacks to more than 2 MiB, is not found.
std::vector<std::string> FindTexts(std::string_view bytes, std::string_view keyword);

}  // namespace mandel::png

#endif  // MANDEL_FORMATS_PNG_TEXTS_H_
