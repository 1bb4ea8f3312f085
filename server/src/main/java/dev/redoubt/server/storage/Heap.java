package dev.redoubt.server.storage;

import dev.redoubt.server.storage.list.PageChain;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.stream.Index;
import dev.redoubt.server.storage.table.BatchInsert;
import dev.redoubt.server.storage.table.HashTable;

/** What every value of one keyspace is built with. */
record Heap(
    Allocator allocator,
    HashTable tables,
    BatchInsert inserts,
    PageChain chains,
    Index indexes,
    Speller speller,
    Loans loans,
    EncodingLimits limits) {
  Heap(Allocator allocator) {
    this(allocator, new HashTable(allocator));
  }

  private Heap(Allocator allocator, HashTable tables) {
    this(
        allocator,
        tables,
        new BatchInsert(tables),
        new PageChain(allocator),
        new Index(allocator),
        new Speller(),
        new Loans(allocator),
        new EncodingLimits());
  }
}
