# Builds the client library, and nothing else, with the gRPC of the project that uses it.
# The server and the programs are built by ./run.
cmake_minimum_required(VERSION 3.21)

file(STRINGS program/version.h version_line REGEX "kVersion")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version_line}")
# gRPC's package looks for OpenSSL and threads, which need C.
project(Mandel VERSION ${version} LANGUAGES C CXX)

include(GNUInstallDirs)
include(tools/cmake/MandelDependencies.cmake)

# The library is every file directly in client/, and a few small parts that it shares.
set(parts client/* formats/projection formats/proto_fields formats/png/chunks formats/png/joiner
          formats/png/tail program/mutex program/status_macros program/text program/writing)
list(TRANSFORM parts APPEND .cc OUTPUT_VARIABLE sources)
list(TRANSFORM parts APPEND .h OUTPUT_VARIABLE headers)
file(GLOB sources CONFIGURE_DEPENDS ${sources})
file(GLOB headers CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${headers})

# The headers are gathered here, so that the rest of the checkout stays off the include path.
set(include_dir "${PROJECT_BINARY_DIR}/include")
foreach(header IN LISTS headers)
  configure_file(${header} "${include_dir}/${header}" COPYONLY)
endforeach()

set(proto "${PROJECT_SOURCE_DIR}/proto/mandel/v1/renderer.proto")
set(generated pb.h pb.cc grpc.pb.h grpc.pb.cc)
list(TRANSFORM generated PREPEND "${include_dir}/mandel/v1/renderer.")
add_custom_command(
  OUTPUT ${generated}
  COMMAND protobuf::protoc "-I${PROJECT_SOURCE_DIR}/proto" "--cpp_out=${include_dir}"
          "--grpc_out=${include_dir}" "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>"
          "${proto}"
  DEPENDS "${proto}" protobuf::protoc gRPC::grpc_cpp_plugin
  VERBATIM)

add_library(mandel_client STATIC ${sources} ${generated})
add_library(mandel::client ALIAS mandel_client)
set_target_properties(mandel_client PROPERTIES EXPORT_NAME client POSITION_INDEPENDENT_CODE ON)
target_compile_features(mandel_client PUBLIC cxx_std_20)
target_include_directories(mandel_client PUBLIC
  "$<BUILD_INTERFACE:${include_dir}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/mandel>")
target_link_libraries(mandel_client
  PUBLIC absl::statusor absl::time protobuf::libprotobuf
  PRIVATE absl::random_random absl::strings absl::synchronization gRPC::grpc++)

option(MANDEL_INSTALL "Install the library and its CMake package" ${PROJECT_IS_TOP_LEVEL})
if(MANDEL_INSTALL)
  include(CMakePackageConfigHelpers)
  set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/Mandel")
  write_basic_package_version_file(MandelConfigVersion.cmake COMPATIBILITY SameMinorVersion)
  install(TARGETS mandel_client EXPORT MandelTargets)
  install(EXPORT MandelTargets NAMESPACE mandel:: DESTINATION "${package_dir}")
  install(DIRECTORY "${include_dir}/" DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/mandel"
          FILES_MATCHING PATTERN "*.h")
  install(FILES tools/cmake/MandelConfig.cmake tools/cmake/MandelDependencies.cmake
                "${PROJECT_BINARY_DIR}/MandelConfigVersion.cmake" DESTINATION "${package_dir}")
endif()
