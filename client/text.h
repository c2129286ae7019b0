// The released path of program/text.h.

#ifndef MANDEL_CLIENT_TEXT_H_
#define MANDEL_CLIENT_TEXT_H_

#include "program/text.h"  // IWYU pragma: export

#endif  // MANDEL_CLIENT_TEXT_H_
