package dev.redoubt.server.pubsub;

import static dev.redoubt.server.declaration.Flag.DENYOOM;
import static dev.redoubt.server.declaration.Flag.FAST;
import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.NOSCRIPT;
import static dev.redoubt.server.declaration.Flag.PUBSUB;
import static dev.redoubt.server.declaration.Flag.STALE;
import static dev.redoubt.server.pubsub.Topic.CHANNEL;
import static dev.redoubt.server.pubsub.Topic.PATTERN;
import static dev.redoubt.server.pubsub.Topic.SHARD_CHANNEL;

import dev.redoubt.bytes.Glob;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.acl.ChannelUse;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.protocol.session.InfoReport.Section;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.declaration.KeyUse;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.ClientOptions;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import dev.redoubt.server.engine.Declaration;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.KeyMap;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Subscribing, publishing, and asking who listens. */
public final class PubSubCommands {
  private final Broker broker;
  private final CommandFamily family;

  private PubSubCommands(CommandTable table, Broker broker) {
    this.broker = broker;
    family = table.family("pubsub");
  }

  public static void declare(Engine engine, Broker broker) {
    PubSubCommands commands = new PubSubCommands(engine.commands(), broker);
    commands.declareSubscribing(CHANNEL, "", "channel", "channels");
    commands.declareSubscribing(PATTERN, "P", "pattern", "channels by pattern");
    commands.declareSubscribing(SHARD_CHANNEL, "S", "shardchannel", "shard channels");
    commands.declarePublishing();
    commands.declareQuestions();
    engine.info().add(Section.CLIENTS, fields -> fields.put("pubsub_clients", broker.subscribers));
    engine
        .info()
        .add(
            Section.STATS,
            fields -> {
              fields.put("pubsub_channels", broker.audiences(CHANNEL).size());
              fields.put("pubsub_patterns", broker.audiences(PATTERN).size());
              fields.put("pubsubshard_channels", broker.audiences(SHARD_CHANNEL).size());
            });
  }

  private void declareSubscribing(Topic topic, String initial, String word, String things) {
    Declaration subscribe =
        command(initial + "SUBSCRIBE " + word + "...", "Listens to " + things + ".");
    Declaration unsubscribe =
        command(
            initial + "UNSUBSCRIBE [" + word + "...]",
            "Stops listening to some or all " + things + ".");
    if (topic == SHARD_CHANNEL) {
      subscribe.keys(KeyUse.CHANNEL);
      unsubscribe.keys(KeyUse.CHANNEL);
    }
    subscribe.channels(topic == PATTERN ? ChannelUse.PATTERNS : ChannelUse.ALL);
    subscribe.flags(DENYOOM, NOSCRIPT).runs(call -> subscribe(call, topic));
    unsubscribe.flags(NOSCRIPT).runs(call -> unsubscribe(call, topic));
  }

  private void declarePublishing() {
    command("PUBLISH channel message", "Sends a message to subscribers, here and on replicas.")
        .flags(FAST)
        .mayWrite()
        .channels(ChannelUse.FIRST)
        .runs(call -> published(call, broker.publish(call.arg(1), call.arg(2))));
    command("SPUBLISH shardchannel message", "As PUBLISH, on a shard channel.")
        .flags(FAST)
        .mayWrite()
        .channels(ChannelUse.FIRST)
        .key(KeyUse.CHANNEL)
        .runs(call -> published(call, broker.publish(SHARD_CHANNEL, call.arg(1), call.arg(2))));
  }

  private void declareQuestions() {
    family.command("PUBSUB", "Shows what is listened to.").hasSubcommands();
    command("PUBSUB|CHANNELS [pattern]", "Lists the channels that have subscribers.")
        .runs(call -> listChannels(call, CHANNEL));
    command("PUBSUB|NUMSUB [channel...]", "Counts the subscribers of channels.")
        .runs(call -> countSubscribers(call, CHANNEL));
    command("PUBSUB|NUMPAT", "Counts the patterns that have subscribers.")
        .runs(call -> call.reply().integer(broker.audiences(PATTERN).size()));
    command("PUBSUB|SHARDCHANNELS [pattern]", "Lists the shard channels that have subscribers.")
        .runs(call -> listChannels(call, SHARD_CHANNEL));
    command("PUBSUB|SHARDNUMSUB [shardchannel...]", "Counts the subscribers of shard channels.")
        .runs(call -> countSubscribers(call, SHARD_CHANNEL));
    Help.declare(family, "PUBSUB");
  }

  private Declaration command(String usage, String summary) {
    return family.command(usage, summary).flags(PUBSUB, LOADING, STALE);
  }

  private static void published(Call call, int deliveries) {
    call.reply().integer(deliveries);
    call.logAnyway();
  }

  private void subscribe(Call call, Topic topic) {
    if (topic == SHARD_CHANNEL && call.isNested()) {
      throw new CommandException("ERR SSUBSCRIBE isn't allowed for a DENY BLOCKING client");
    }
    call.client().footprint().checkRoomForNames(call.count() - 1L);
    Subscriptions subscriptions = Subscriptions.of(call.client(), broker);
    for (int i = 1; i < call.count(); i++) {
      subscriptions.add(topic, call.arg(i));
      confirm(call, call.arg(i)).integer(subscriptions.count(topic));
    }
  }

  private void unsubscribe(Call call, Topic topic) {
    Subscriptions subscriptions = Subscriptions.of(call.client(), broker);
    List<Slice> names =
        call.count() > 1
            ? IntStream.range(1, call.count()).mapToObj(call::arg).toList()
            : subscriptions.all(topic).stream().map(KeyMap.Item::name).toList();
    if (names.isEmpty()) {
      confirm(call, null).integer(subscriptions.count(topic));
    }
    for (Slice name : names) {
      Reply confirmation = confirm(call, name);
      subscriptions.remove(topic, name);
      confirmation.integer(subscriptions.count(topic));
    }
  }

  /** Writes all of a confirmation but the count. It is sent even if replies are turned off. */
  private static Reply confirm(Call call, @Nullable Slice name) {
    Client client = call.client();
    Reply out = client.options().replies == ClientOptions.Replies.ON ? call.reply() : client.post();
    out.push(3);
    out.bulk(call.command().name());
    out.bulkOrNil(name);
    return out;
  }

  private void listChannels(Call call, Topic topic) {
    if (call.count() > 3) {
      throw CommandException.badSubcommand(call);
    }
    long mark = call.reply().mark();
    Glob pattern = call.count() == 2 ? null : new Glob(call.arg(2));
    int listed = 0;
    for (var channel : broker.audiences(topic).items()) {
      if (pattern == null || pattern.matches(channel.name())) {
        call.reply().bulk(channel.name());
        listed++;
      }
    }
    call.reply().arrayAt(mark, listed);
  }

  private void countSubscribers(Call call, Topic topic) {
    call.reply().array(2L * (call.count() - 2));
    for (int i = 2; i < call.count(); i++) {
      var audience = broker.audiences(topic).find(0, call.arg(i));
      call.reply().bulk(call.arg(i));
      call.reply().integer(audience == null ? 0 : audience.value().size());
    }
  }
}
