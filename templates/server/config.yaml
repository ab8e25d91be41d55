servers: [my-server]
# These run beside the built-in cases.
suites: [suites]
