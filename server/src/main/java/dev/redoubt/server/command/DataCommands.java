package dev.redoubt.server.command;

import dev.redoubt.server.command.bitmap.BitmapCommands;
import dev.redoubt.server.command.geo.GeoCommands;
import dev.redoubt.server.command.hash.FieldExpiryCommands;
import dev.redoubt.server.command.hash.HashCommands;
import dev.redoubt.server.command.hash.HashListingCommands;
import dev.redoubt.server.command.key.DatabaseCommands;
import dev.redoubt.server.command.key.ExpiryCommands;
import dev.redoubt.server.command.key.KeyCommands;
import dev.redoubt.server.command.list.ListCommands;
import dev.redoubt.server.command.list.ListEndCommands;
import dev.redoubt.server.command.list.QueueCommands;
import dev.redoubt.server.command.set.SetAlgebraCommands;
import dev.redoubt.server.command.set.SetCommands;
import dev.redoubt.server.command.sort.SortCommands;
import dev.redoubt.server.command.sortedset.SortedSetCommands;
import dev.redoubt.server.command.stream.StreamCommands;
import dev.redoubt.server.command.string.BoundedCounterCommand;
import dev.redoubt.server.command.string.CounterCommands;
import dev.redoubt.server.command.string.GuardedStringCommands;
import dev.redoubt.server.command.string.LcsCommand;
import dev.redoubt.server.command.string.StringCommands;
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
