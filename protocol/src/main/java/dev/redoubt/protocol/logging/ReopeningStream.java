package dev.redoubt.protocol.logging;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/**
 * Opens its file for each write. Rotation set up for Redis moves the log away and tells nobody, and
 * the next line must then begin a new file.
 */
final class ReopeningStream extends OutputStream {
  private final File file;

  ReopeningStream(File file) throws IOException {
    this.file = file;
    new FileOutputStream(file, true).close();
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try (var out = new FileOutputStream(file, true)) {
      out.write(bytes, offset, length);
    } catch (IOException _) {
      // Logback would stop for good at the first failure, though a full disk may get room again.
      System.err.write(bytes, offset, length);
    }
  }
}
