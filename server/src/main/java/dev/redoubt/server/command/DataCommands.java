package dev.redoubt.server.command;

import dev.redoubt.server.command.bitmap.BitmapCommands;
import dev.redoubt.server.command.geo.GeoCommands;
import dev.redoubt.server.command.sort.SortCommands;
import dev.redoubt.server.command.stream.StreamCommands;
import dev.redoubt.server.engine.CommandTable;

/** All the commands that work on keys and need nothing but the engine. */
public final class DataCommands {
  private DataCommands() {}

  public static void declare(CommandTable table) {
    StringCommands.declare(table);
    CounterCommands.declare(table);
    BoundedCounterCommand.declare(table);
    GuardedStringCommands.declare(table);
    LcsCommand.declare(table);
    SortCommands.declare(table);
    KeyCommands.declare(table);
    ExpiryCommands.declare(table);
    DatabaseCommands.declare(table);
    TransactionCommands.declare(table);
    HashCommands.declare(table);
    HashListingCommands.declare(table);
    FieldExpiryCommands.declare(table);
    ListCommands.declare(table);
    ListEndCommands.declare(table);
    QueueCommands.declare(table);
    SetCommands.declare(table);
    SetAlgebraCommands.declare(table);
    SortedSetCommands.declare(table);
    BitmapCommands.declare(table);
    HyperLogLogCommands.declare(table);
    GeoCommands.declare(table);
    StreamCommands.declare(table);
    BloomCommands.declare(table);
  }
}
