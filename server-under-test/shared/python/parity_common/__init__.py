"""What the Python clients and servers share. Its messages are those of protobuf-py."""
