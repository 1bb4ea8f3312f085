package dev.redoubt.server.storage.list;

/** An end of a list, or the direction that leads to it. */
public enum End {
  HEAD,
  TAIL;

  public End opposite() {
    return this == HEAD ? TAIL : HEAD;
  }
}
