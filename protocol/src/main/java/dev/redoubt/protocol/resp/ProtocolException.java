package dev.redoubt.protocol.resp;

/** The bytes of a connection are not RESP. It cannot be read any further. */
public final class ProtocolException extends RuntimeException {
  ProtocolException(String cause) {
    super("ERR Protocol error: " + cause, null, false, false);
  }
}
