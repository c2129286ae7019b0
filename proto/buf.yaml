version: v2
lint:
  use:
    - STANDARD
  except:
    # The service is `mandel.v1.Renderer`.
    - SERVICE_SUFFIX
  ignore:
    # gRPC fixes these names.
    - grpc/health/v1/health.proto
breaking:
  use:
    - FILE
