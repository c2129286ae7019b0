# Read by find_package(Mandel). Defines mandel::client.
include("${CMAKE_CURRENT_LIST_DIR}/MandelDependencies.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/MandelTargets.cmake")
