package dev.redoubt.server.command.hash;

import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.INSPECT;
import static dev.redoubt.server.declaration.KeyUse.READ;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.MemberScan;
import dev.redoubt.server.command.RandomPicks;
import dev.redoubt.server.command.ScanOptions;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.storage.HashValue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;

/** Reading a hash without naming its fields: whole, in steps, or at random. */
public final class HashListingCommands {
  private HashListingCommands() {}

  public static void declare(CommandTable table) {
    CommandFamily hashes = table.family("hash", Category.HASH);
    hashes
        .read("HLEN key", "Counts the fields.")
        .flags(FAST)
        .key(INSPECT)
        .runs(call -> call.reply().integer(call.key(1).asHash().size()));
    hashes
        .read("HGETALL key", "Fetches all fields with their values.")
        .key(READ)
        .runs(HashListingCommands::hgetall);
    hashes.read("HKEYS key", "Lists the fields.").key(READ).runs(HashListingCommands::hkeys);
    hashes.read("HVALS key", "Lists the values.").key(READ).runs(HashListingCommands::hvals);
    hashes
        .read("HSCAN key " + ScanOptions.SYNTAX + " [NOVALUES]", "Walks the fields in steps.")
        .key(READ)
        .runs(HashListingCommands::hscan);
    hashes
        .read("HRANDFIELD key [count [WITHVALUES]]", "Picks fields at random.")
        .key(READ)
        .runs(HashListingCommands::hrandfield);
  }

  private static void hgetall(Call call) {
    HashValue hash = call.key(1).asHash();
    Reply reply = call.reply();
    reply.map(hash.size());
    hash.forEach(
        (field, value) -> {
          reply.bulk(field);
          reply.bulk(value);
        });
  }

  private static void hkeys(Call call) {
    HashValue hash = call.key(1).asHash();
    call.reply().array(hash.size());
    hash.forEach((field, _) -> call.reply().bulk(field));
  }

  private static void hvals(Call call) {
    HashValue hash = call.key(1).asHash();
    call.reply().array(hash.size());
    hash.forEach((_, value) -> call.reply().bulk(value));
  }

  private static void hscan(Call call) {
    long cursor = ScanOptions.cursor(call, 2);
    HashValue hash = call.key(1).asHash();
    MemberScan scan = new MemberScan(call, hash.size());
    scan.finish(hash.scan(cursor, scan.count(), scan::offer));
  }

  private static void hrandfield(Call call) {
    Reply reply = call.reply();
    if (call.count() == 2) {
      reply.bulkOrNil(call.key(1).asHash().randomField(ThreadLocalRandom.current()));
      return;
    }
    RandomPicks picks = RandomPicks.parse(call, "WITHVALUES");
    HashValue hash = call.key(1).asHash();
    long count = picks.begin(reply, hash.size());
    BiConsumer<Slice, Slice> writer =
        (field, value) -> {
          if (picks.paired()) {
            reply.pair();
            reply.bulk(field);
            reply.bulk(value);
          } else {
            reply.bulk(field);
          }
        };
    if (picks.mayRepeat()) {
      hash.draw(count, ThreadLocalRandom.current(), writer);
    } else {
      hash.sample(count, ThreadLocalRandom.current(), writer);
    }
  }
}
