package dev.redoubt.server.engine;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.storage.Database;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns writes into the log: commands that have the same effect whenever and wherever they are run
 * again. Nothing is encoded while there is no reader.
 *
 * <p>What one request writes is a unit. A unit of several commands is logged as a transaction, so
 * that a reader applies all of it or none.
 */
public final class Journal {
  /** Gets the log in order, with the engine held. It must not block. */
  public interface Reader {
    /** The bytes are valid only during the call. */
    void append(Slice commands);
  }

  private static final Slice SELECT = Slice.constant("SELECT");
  private static final Slice DEL = Slice.constant("DEL");
  private static final Slice HDEL = Slice.constant("HDEL");
  private static final Slice MULTI = Slice.constant("*1\r\n$5\r\nMULTI\r\n");
  private static final Slice EXEC = Slice.constant("*1\r\n$4\r\nEXEC\r\n");
  private static final int NO_DATABASE = -1;

  /** Pending bytes beyond this are handed over without waiting for the end of the batch. */
  private static final int PENDING_BYTES = 256 * 1024;

  private final Reply pending = new Reply();
  private final Effect effect = new Effect();
  private final Slice view = new Slice();
  private @Nullable Reader reader;
  private @Nullable Reader mutedReader;
  private long flushedOffset;
  private int database = NO_DATABASE;

  /** More than one only while a long command lets other clients be served. */
  private int openUnits;

  private long unitStart;
  private long unitCommands;
  private boolean abandoned;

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

  /** How much of the log its reader has yet to be given. */
  public long pendingBytes() {
    return pending.mark();
  }

  /**
   * Hands over the whole units that are pending. It happens by itself whenever the engine is let
   * go.
   */
  public void flush() {
    NativeBuffer bytes = pending.buffer();
    long whole = unitCommands == 0 ? bytes.size() : unitStart;
    if (reader == null || whole == 0) {
      return;
    }
    for (long from = 0; from < whole; from += Integer.MAX_VALUE) {
      int length = (int) Math.min(whole - from, Integer.MAX_VALUE);
      reader.append(view.set(bytes.address() + from, length));
    }
    flushedOffset += whole;
    unitStart = 0;
    bytes.dropFirst(whole);
    if (bytes.size() == 0) {
      bytes.reset(2 * PENDING_BYTES);
    }
  }

  /** Takes the reader away for writes that only restore what it has seen, and gives it back. */
  public void setMuted(boolean muted) {
    flush();
    Reader returning = mutedReader;
    mutedReader = muted ? reader : null;
    reader = muted ? null : returning;
  }

  /** Whether the node is stopping in the middle of a unit, so that its data must not be saved. */
  public boolean isHalfWritten() {
    return abandoned;
  }

  boolean hasReader() {
    return reader != null;
  }

  /** Logs an encoded command that changes no data, such as a ping for the replicas. */
  public void logMessage(Slice command) {
    if (reader != null) {
      pending.buffer().append(command);
    }
  }

  void beginUnit() {
    openUnits++;
  }

  boolean isInUnit() {
    return openUnits > 0;
  }

  /** The node is stopping in the middle of the open unit, so nothing more is logged. */
  void abandonUnit() {
    abandoned = true;
  }

  /** Says whether it logged anything. */
  boolean endUnit() {
    if (--openUnits > 0 || unitCommands == 0) {
      return false;
    }
    if (abandoned) {
      pending.discardFrom(unitStart);
    } else if (unitCommands > 1) {
      long multi = pending.mark();
      pending.buffer().append(MULTI);
      pending.moveBefore(unitStart, multi);
      pending.buffer().append(EXEC);
    }
    unitCommands = 0;
    if (pending.mark() > PENDING_BYTES) {
      flush();
    }
    return true;
  }

  Effect beginEffect() {
    effect.begin(reader != null);
    return effect;
  }

  /** Logs the effects that a command named, or else its request, if it changed anything. */
  void endCommand(Database database, Command command, Args request, boolean changed) {
    if (reader == null) {
      return;
    }
    NativeBuffer effects = effect.end();
    if (changed) {
      beforeCommands(database, Math.max(1, effect.count()));
      if (effects.size() > 0) {
        pending.buffer().append(effects.address(), effects.size());
      } else if (command.nameInLog == null) {
        pending.buffer().append(request.encoded());
      } else {
        pending.array(request.count());
        pending.bulk(command.nameInLog);
        for (int i = 1; i < request.count(); i++) {
          pending.bulk(request.get(i));
        }
      }
    }
    effect.reset(PENDING_BYTES);
  }

  /** Of these fields of a hash, or if there are none of the key. */
  void logExpiry(Database database, Slice key, List<Slice> fields) {
    if (reader != null) {
      beginUnit();
      beforeCommands(database, 1);
      pending.array(2 + fields.size());
      pending.bulk(fields.isEmpty() ? DEL : HDEL);
      pending.bulk(key);
      fields.forEach(pending::bulk);
      endUnit();
    }
  }

  private void beforeCommands(Database selected, int count) {
    if (unitCommands == 0) {
      unitStart = pending.mark();
    }
    unitCommands += count;
    if (selected.number() != database) {
      database = selected.number();
      pending.array(2);
      pending.bulk(SELECT);
      pending.bulk(database);
    }
  }
}
