# Finds gRPC, whose package brings Protobuf and Abseil, unless the project already has its targets.
if(NOT TARGET gRPC::grpc++)
  find_package(gRPC CONFIG REQUIRED)
endif()
