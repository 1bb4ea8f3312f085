package dev.redoubt.server.storage;

import dev.redoubt.bytes.Slice;
import java.util.List;

/** The libraries of functions, which are saved and replicated with the keys, as source text. */
public interface Libraries {
  /** The arrays must not be changed. */
  List<byte[]> sources();

  /** Throws {@link IllegalArgumentException} if the source is no library. */
  void add(Slice source);

  void clear();
}
