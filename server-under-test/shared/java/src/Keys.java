package rpcparity;

import com.google.protobuf.ByteString;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.HexFormat;

/** Java reads private keys only in PKCS#8, and connectconformance sends PKCS#1. */
final class Keys {
  /** The DER of version 0 and of the algorithm rsaEncryption. */
  private static final byte[] RSA_FIELDS =
      HexFormat.of().parseHex("020100300d06092a864886f70d0101010500");

  private static final int SEQUENCE = 0x30;
  private static final int OCTET_STRING = 0x04;

  private Keys() {}

  static InputStream asPkcs8(ByteString pem) {
    String text = pem.toStringUtf8();
    if (!text.contains("BEGIN RSA PRIVATE KEY")) {
      return pem.newInput();
    }
    byte[] pkcs1 = Base64.getMimeDecoder().decode(text.replaceAll("-----[A-Z ]+-----", ""));
    ByteString fields = ByteString.copyFrom(RSA_FIELDS).concat(der(OCTET_STRING, pkcs1));
    String body =
        Base64.getMimeEncoder().encodeToString(der(SEQUENCE, fields.toByteArray()).toByteArray());
    return ByteString.copyFromUtf8(
            "-----BEGIN PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----\n")
        .newInput();
  }

  /** Writes the length in two bytes, which is right for an RSA key of any size in use. */
  private static ByteString der(int tag, byte[] content) {
    ByteBuffer element = ByteBuffer.allocate(4 + content.length);
    element.put((byte) tag).put((byte) 0x82).putShort((short) content.length).put(content);
    return ByteString.copyFrom(element.array());
  }
}
