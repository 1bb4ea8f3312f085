package dev.redoubt.server.command;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Ascii;
import dev.redoubt.bytes.Glob;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import java.util.Collection;
import java.util.List;

/** Searches the lower-case names of commands and settings. */
public final class Names {
  private Names() {}

  /** Those that a glob pattern matches, in any letter case. */
  public static List<String> matching(Slice pattern, Collection<String> names) {
    NativeBuffer lowerPattern = new NativeBuffer();
    NativeBuffer candidate = new NativeBuffer();
    try {
      Slice glob = fill(lowerPattern, Ascii.toLowerCase(pattern.toLatin1()));
      return names.stream().filter(name -> Glob.matches(glob, fill(candidate, name))).toList();
    } finally {
      lowerPattern.release();
      candidate.release();
    }
  }

  private static Slice fill(NativeBuffer buffer, String text) {
    buffer.truncate(0);
    buffer.append(text.getBytes(ISO_8859_1));
    return buffer.view(new Slice());
  }
}
