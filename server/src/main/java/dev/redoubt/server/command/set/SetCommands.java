package dev.redoubt.server.command.set;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.KeyUse.DELETE;
import static dev.redoubt.server.declaration.KeyUse.INSERT;
import static dev.redoubt.server.declaration.KeyUse.INSPECT;
import static dev.redoubt.server.declaration.KeyUse.READ;
import static dev.redoubt.server.declaration.KeyUse.TAKE;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.command.Counts;
import dev.redoubt.server.command.MemberScan;
import dev.redoubt.server.command.RandomPicks;
import dev.redoubt.server.command.ScanOptions;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Effect;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.SetValue;
import java.util.concurrent.ThreadLocalRandom;

/** Adding, finding and taking the members of a set. */
public final class SetCommands {
  private static final Slice SREM = Slice.constant("SREM");
  private static final Slice DEL = Slice.constant("DEL");
  private static final Event REMOVED = new Event("srem", EventClass.SET);

  /** A set that loses this many times what it keeps is worth laying out anew. */
  private static final int MASS_REMOVAL = 5;

  /** A longer command in the log would cost a replica heap for each of its words. */
  private static final int MEMBERS_PER_REMOVAL = 1024;

  private final SetReplies replies = new SetReplies();

  private SetCommands() {}

  public static void declare(CommandTable table) {
    SetCommands commands = new SetCommands();
    CommandFamily sets = table.family("set", Category.SET);
    sets.write("SADD key member...", "Adds members and counts the new ones.")
        .flags(DENYOOM, FAST)
        .key(INSERT)
        .members(2, 1)
        .runs(SetCommands::sadd);
    sets.write("SREM key member...", "Removes members.")
        .flags(FAST)
        .key(DELETE)
        .members(2, 1)
        .runs(SetCommands::srem);
    sets.write("SMOVE source destination member", "Moves a member to another set.")
        .flags(FAST)
        .key(TAKE)
        .key(INSERT)
        .event("sadd")
        .runs(SetCommands::smove);
    sets.read("SISMEMBER key member", "Tells whether something is a member.")
        .flags(FAST)
        .key(INSPECT)
        .members(2, 1)
        .runs(call -> call.reply().flag(call.key(1).asSet().contains(call.arg(2))));
    sets.read("SMISMEMBER key member...", "Tells which of several things are members.")
        .flags(FAST)
        .key(READ)
        .members(2, 1)
        .runs(SetCommands::smismember);
    sets.read("SCARD key", "Counts the members.")
        .flags(FAST)
        .key(INSPECT)
        .runs(call -> call.reply().integer(call.key(1).asSet().size()));
    sets.read("SMEMBERS key", "Lists the members.").key(READ).runs(commands::smembers);
    sets.read("SSCAN key " + ScanOptions.SYNTAX, "Walks the members in steps.")
        .key(READ)
        .runs(SetCommands::sscan);
    sets.read("SRANDMEMBER key [count]", "Picks members at random.")
        .key(READ)
        .runs(SetCommands::srandmember);
    sets.write("SPOP key [count]", "Removes random members and returns them.")
        .flags(FAST)
        .key(TAKE)
        .runs(commands::spop);
  }

  private static void sadd(Call call) {
    SetValue set = call.key(1).asSet();
    set.expect(call.arg(2), call.count() - 2);
    int added = 0;
    for (int i = 2; i < call.count(); i++) {
      added += set.add(call.arg(i)) ? 1 : 0;
    }
    call.reply().integer(added);
  }

  private static void srem(Call call) {
    SetValue set = call.key(1).asSet();
    int removed = 0;
    for (int i = 2; i < call.count(); i++) {
      removed += set.remove(call.arg(i)) ? 1 : 0;
    }
    call.reply().integer(removed);
  }

  private static void smove(Call call) {
    Entry sourceKey = call.key(1);
    Entry destinationKey = call.key(2);
    if (!sourceKey.exists()) {
      call.reply().flag(false);
      return;
    }
    SetValue source = sourceKey.asSet();
    SetValue destination = destinationKey.asSet();
    Slice member = call.arg(3);
    call.reply().flag(source.contains(member));
    if (!call.arg(1).contentEquals(call.arg(2)) && source.remove(member)) {
      call.events().add(sourceKey, REMOVED);
      if (!destinationKey.exists()) {
        destination.expect(member, 1);
      }
      destination.add(member);
    }
  }

  private static void smismember(Call call) {
    SetValue set = call.key(1).asSet();
    call.reply().array(call.count() - 2);
    for (int i = 2; i < call.count(); i++) {
      call.reply().flag(set.contains(call.arg(i)));
    }
  }

  private void smembers(Call call) {
    replies.list(call.reply(), call.key(1).asSet());
  }

  private static void sscan(Call call) {
    long cursor = ScanOptions.cursor(call, 2);
    SetValue set = call.key(1).asSet();
    MemberScan scan = new MemberScan(call, set.size());
    scan.finish(set.scan(cursor, scan.count(), scan::offer));
  }

  private static void srandmember(Call call) {
    Reply reply = call.reply();
    if (!hasCount(call)) {
      reply.bulkOrNil(call.key(1).asSet().randomMember(ThreadLocalRandom.current()));
      return;
    }
    RandomPicks picks = RandomPicks.parse(call);
    SetValue set = call.key(1).asSet();
    long count = picks.begin(reply, set.size());
    if (picks.mayRepeat()) {
      set.draw(count, ThreadLocalRandom.current(), reply::bulk);
    } else {
      set.sample(count, ThreadLocalRandom.current(), reply::bulk);
    }
  }

  private void spop(Call call) {
    if (!hasCount(call)) {
      popOne(call, call.key(1).asSet());
      return;
    }
    long count = Counts.notNegative(call, 2);
    Entry key = call.key(1);
    SetValue set = key.asSet();
    if (count < set.size()) {
      call.reply().set(count);
      pop(call, set, count);
      if (count >= set.size() * MASS_REMOVAL) {
        set.preferPacked();
      }
      return;
    }
    replies.list(call.reply(), set);
    if (key.exists()) {
      key.delete();
      call.events().add(key, call.command().event());
      call.logAs(DEL).add(call.arg(1));
    }
  }

  private static void popOne(Call call, SetValue set) {
    Slice member = set.randomMember(ThreadLocalRandom.current());
    call.reply().bulkOrNil(member);
    if (member != null) {
      call.logAs(SREM).add(call.arg(1)).add(member);
      set.remove(member);
    }
  }

  private static void pop(Call call, SetValue set, long count) {
    for (long left = count; left > 0; left -= MEMBERS_PER_REMOVAL) {
      Effect removal = call.logAs(SREM).add(call.arg(1));
      set.take(
          Math.min(left, MEMBERS_PER_REMOVAL),
          ThreadLocalRandom.current(),
          member -> {
            call.reply().bulk(member);
            removal.add(member);
          });
    }
  }

  private static boolean hasCount(Call call) {
    if (call.count() > 3) {
      throw CommandException.syntax();
    }
    return call.count() == 3;
  }
}
