package rpcparity;

import com.google.protobuf.MessageLite;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Exchanges length-prefixed messages with the runner. */
final class Stdio {
  private Stdio() {}

  /** Returns the next frame's message, or null if stdin ends between frames. */
  static byte[] read() throws IOException {
    byte[] prefix = System.in.readNBytes(Integer.BYTES);
    if (prefix.length == 0) {
      return null;
    }
    if (prefix.length == Integer.BYTES) {
      int size = ByteBuffer.wrap(prefix).getInt();
      byte[] body = System.in.readNBytes(size);
      if (body.length == size) {
        return body;
      }
    }
    throw new EOFException("stdin ended inside a frame");
  }

  static synchronized void write(MessageLite message) {
    byte[] body = message.toByteArray();
    System.out.writeBytes(
        ByteBuffer.allocate(Integer.BYTES + body.length).putInt(body.length).put(body).array());
    System.out.flush();
  }
}
