package dev.redoubt.server.engine;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.storage.Database;
import org.jspecify.annotations.Nullable;

/**
 * Turns writes into the log: commands that have the same effect whenever and wherever they are run
 * again. Nothing is encoded while there is no reader.
 */
public final class Journal {
  /** Gets the log in order, whole commands at a time, with the engine held. It must not block. */
  public interface Reader {
    /** The bytes are valid only during the call. */
    void append(Slice commands);
  }

  private static final Slice SELECT = Slice.constant("SELECT");
  private static final Slice DEL = Slice.constant("DEL");
  private static final int NO_DATABASE = -1;

  /** Pending bytes beyond this are handed over without waiting for the end of the batch. */
  private static final int PENDING_BYTES = 256 * 1024;

  private final Reply pending = new Reply();
  private final Effect effect = new Effect();
  private final Slice view = new Slice();
  private @Nullable Reader reader;
  private long flushedOffset;
  private int database = NO_DATABASE;

  Journal() {}

  /** From now on writes go to {@code reader}, whose log has {@code offset} bytes so far. */
  public void attach(Reader reader, long offset) {
    restart();
    this.reader = reader;
    flushedOffset = offset;
  }

  public void detach() {
    flush();
    reader = null;
  }

  /** Hands over what is pending, and makes this a place from which the log can be read. */
  public void restart() {
    flush();
    database = NO_DATABASE;
  }

  /** The length of the log, with what is pending. */
  public long offset() {
    return flushedOffset + pending.mark();
  }

  /** Hands over what is pending. It happens by itself whenever the engine is let go. */
  public void flush() {
    NativeBuffer bytes = pending.buffer();
    if (reader != null && bytes.size() > 0) {
      flushedOffset += bytes.size();
      reader.append(bytes.view(view));
      bytes.reset(2 * PENDING_BYTES);
    }
  }

  /** Logs an encoded command that changes no data, such as a ping for the replicas. */
  public void logMessage(Slice command) {
    if (reader != null) {
      pending.buffer().append(command);
    }
  }

  Effect beginEffect() {
    effect.begin(reader != null);
    return effect;
  }

  /** Logs the effects that a command named, or else its request, if it changed anything. */
  void endCommand(Database database, Slice request, boolean changed) {
    if (reader == null) {
      return;
    }
    NativeBuffer effects = effect.end();
    if (changed) {
      select(database);
      pending.buffer().append(effects.size() > 0 ? effects.view(view) : request);
      flushIfLarge();
    }
    effects.reset(PENDING_BYTES);
  }

  void logExpiry(Database database, Slice key) {
    if (reader != null) {
      select(database);
      pending.array(2);
      pending.bulk(DEL);
      pending.bulk(key);
      flushIfLarge();
    }
  }

  private void select(Database selected) {
    if (selected.number() != database) {
      database = selected.number();
      pending.array(2);
      pending.bulk(SELECT);
      pending.bulk(database);
    }
  }

  private void flushIfLarge() {
    if (pending.mark() > PENDING_BYTES) {
      flush();
    }
  }
}
