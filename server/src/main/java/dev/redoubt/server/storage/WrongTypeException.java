package dev.redoubt.server.storage;

/** A key was used as a type that it does not hold. */
public final class WrongTypeException extends RuntimeException {
  WrongTypeException() {
    super("WRONGTYPE Operation against a key holding the wrong kind of value", null, false, false);
  }
}
