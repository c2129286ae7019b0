// How many servers a client will balance over.

#ifndef MANDEL_CLIENT_REPLICAS_H_
#define MANDEL_CLIENT_REPLICAS_H_

#include <string_view>

namespace mandel {

// The addresses in a list, or those of a name, which is looked up. A name counts in one address
// family only, as a host often has an address in each. 1 if in doubt.
int CountReplicas(std::string_view server);

}  // namespace mandel

#endif  // MANDEL_CLIENT_REPLICAS_H_
