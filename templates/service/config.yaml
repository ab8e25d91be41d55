services:
  my-service:
    # Yours goes here: a module that protoc-gen-es generated, a folder of .proto files or a descriptor set.
    schema: parity/routes.mts
    routes: parity/routes.mts
    suites: parity/suites
