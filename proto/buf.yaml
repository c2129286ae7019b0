version: v2
lint:
  use:
    - STANDARD
  except:
    # The service is `mandel.v1.Renderer`.
    - SERVICE_SUFFIX
  ignore_only:
    # An RPC that follows another takes the same request.
    RPC_REQUEST_RESPONSE_UNIQUE: [mandel/v1/renderer.proto]
    RPC_REQUEST_STANDARD_NAME: [mandel/v1/renderer.proto]
  ignore:
    # gRPC fixes these names.
    - grpc/health/v1/health.proto
breaking:
  use:
    - FILE
