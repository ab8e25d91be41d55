clients: [my-client]
# These run beside the built-in cases.
suites: [suites]
